/**
 * The passes that read a displacement run once for each part of the mesh, and those over a layer once for each of its
 * layers and tiles. Each run has a frame and maps of its own, so that no limit on bindings limits the maps.
 */
import { EXTRAS_STRIDE } from '../mesh/extras.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { densityModeNames } from '../settings/density-modes.ts';
import { partsOf } from '../settings/groups.ts';
import { blendModes, colorChannels, heightRamp, inTile } from '../settings/layers.ts';
import { hasGeneralDisplacement, type ResolvedLayer, type ResolvedSettings } from '../settings/resolve.ts';
import { partViews, type ResolvedView } from '../settings/view.ts';
import type { HeightMap } from '../types.ts';
import { createStorage, frameLayout } from './buffers.ts';
import { BUFFER } from './flags.ts';
import { displacementValues } from './frame-values.ts';
import { MapBindings } from './map-bindings.ts';
import type { StructValues } from './struct-layout.ts';

const LIST_WIDTH = 8192;

const lists = new WeakMap<object, HeightMap[]>();

/** Every `stride`th value from `first`, as `listed` in shaders/parts.wgsl reads them. */
function listOf(values: Uint16Array | Float32Array, stride = 1, first = 0): HeightMap {
  const known = lists.get(values) ?? [];
  lists.set(values, known);
  const width = Math.min(values.length / stride, LIST_WIDTH);
  const height = Math.ceil(values.length / stride / width);
  return (known[first] ??= {
    width,
    height,
    data: new Float32Array(width * height).map((_, index) => values[stride * index + first] ?? 0),
  });
}

interface Plan {
  kind: 'part' | 'layer';
  part: number;
  /** As if the whole mesh had just this displacement, or this layer. */
  settings: ResolvedSettings;
  lists: Record<string, HeightMap | undefined>;
  values: StructValues;
}

export interface PartRun extends Plan {
  frame: GPUBuffer;
  maps: MapBindings;
}

const layerValues = (layer: ResolvedLayer, index: number): StructValues => ({
  isFirstLayer: index === 0,
  blend: blendModes.indexOf(layer.blend),
  heightRamp: heightRamp(layer),
  hasColorWeights: layer.vertexColor !== undefined,
  isTile: layer.tile !== undefined,
  tile: layer.tile,
  tileSetOffset: layer.offset,
});

function plansFor(mesh: PreparedMesh, settings: ResolvedSettings): Plan[] {
  if (!settings.groups && !settings.displacement?.layers) return [];
  const patchParts = mesh.patchParts && listOf(mesh.patchParts);
  return partsOf(settings).flatMap((displacement, part): Plan[] => {
    const own = { ...settings, displacement };
    const values = {
      part,
      hasParts: patchParts !== undefined,
      generalDisplacement: hasGeneralDisplacement(own),
      layered: displacement?.layers !== undefined,
    };
    const layers = (displacement?.layers ?? []).map((layer, index): Plan => ({
      kind: 'layer',
      part,
      settings: { ...settings, displacement: inTile(layer), stamp: undefined, hooks: undefined },
      lists: {
        patchParts,
        controlWeights:
          layer.vertexColor &&
          listOf(mesh.extras.values, EXTRAS_STRIDE, colorChannels.indexOf(layer.vertexColor)),
      },
      // A layer's pass has no hooks, which may set the factors. Under this density it prefilters for those it finds.
      values: {
        ...values,
        ...layerValues(layer, index),
        ...(settings.hooks && { density: densityModeNames.indexOf('none') }),
      },
    }));
    return [...layers, { kind: 'part', part, settings: own, lists: { patchParts }, values }];
  });
}

const undisplaced = { displaces: 0, tiltsNormals: 0, prefilters: 0, triplanar: 0, vectors: 0, masks: 0 };

export class PartBindings {
  /** Empty where one map serves the whole mesh. */
  runs: PartRun[] = [];
  private settings?: ResolvedSettings;
  private layout = '';

  constructor(private readonly device: GPUDevice) {}

  /** Takes a mesh that is linked for the settings' parts. Uploads what is new, and says whether any binding has changed. */
  follow(mesh: PreparedMesh, settings: ResolvedSettings): boolean {
    const { device, runs: before, layout } = this;
    if (settings !== this.settings) {
      this.settings = settings;
      this.runs = plansFor(mesh, settings).map((plan, index) => ({
        ...plan,
        frame:
          before[index]?.frame ?? createStorage(device, 'part frame', frameLayout.byteLength, BUFFER.uniform),
        maps: before[index]?.maps ?? new MapBindings(device),
      }));
      this.layout = this.runs.map(({ kind }) => kind + settings.density.mode).join();
    }
    const changed = this.runs.filter(({ maps, settings, lists }) => maps.follow(settings, lists));
    // Only now, so that a map that has moved to another run stays on the GPU.
    release(before.slice(this.runs.length));
    return changed.length > 0 || layout !== this.layout;
  }

  /** `bytes` are those of the whole mesh's frame. */
  writeFrames(bytes: ArrayBuffer, view: ResolvedView): void {
    if (this.runs.length === 0) return;
    const views = partViews(this.settings!, view).map(
      ({ space, displacementPadding, baseFade, borderReach }) => ({
        displacementFromObject: space.displacementFromObject,
        objectFromDisplacement: space.objectFromDisplacement,
        displacementPadding,
        baseFade,
        borderReach,
      }),
    );
    const own = new Uint8Array(bytes.byteLength);
    for (const { part, settings, values, frame } of this.runs) {
      own.set(new Uint8Array(bytes));
      const displaced = settings.displacement ? displacementValues(settings.displacement) : undisplaced;
      for (const fields of [displaced, views[part], values]) frameLayout.write(fields, own.buffer);
      this.device.queue.writeBuffer(frame, 0, own);
    }
  }

  dispose(): void {
    release(this.runs);
  }
}

function release(runs: PartRun[]): void {
  for (const { frame, maps } of runs) {
    frame.destroy();
    maps.dispose();
  }
}
