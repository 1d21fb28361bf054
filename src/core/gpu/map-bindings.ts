import { errorPyramidOf } from '../heightfield/error-pyramid.ts';
import { isGpuMap } from '../heightfield/gpu-map.ts';
import { mipsOf } from '../heightfield/mips.ts';
import { CLAMPED, type Wraps } from '../heightfield/wrap.ts';
import { ruleOf } from '../settings/density-modes.ts';
import { inPieces, type ResolvedSettings } from '../settings/resolve.ts';
import type { HeightMap } from '../types.ts';
import { errorIn } from './errors.ts';
import { MapSlot, type Bindable } from './height-texture.ts';
import type { Resources } from './kernel.ts';

const addressModes = { repeat: 'repeat', clamp: 'clamp-to-edge', mirror: 'mirror-repeat' } as const;

type Maps = Record<string, Bindable | undefined>;

const errorsOf = (map: HeightMap, wraps: Wraps): Bindable =>
  isGpuMap(map) ? map.errors(wraps) : errorPyramidOf(map, wraps);
const mipsFor = (map: HeightMap): Bindable => (isGpuMap(map) ? map.mips : mipsOf(map));
const texelsOf = (map?: HeightMap | GPUTexture): Bindable | undefined =>
  map && isGpuMap(map) ? map.heights : map;

/** By their names in WGSL. Those that the settings do not need are absent. */
function mapsFor(settings: ResolvedSettings): Maps {
  const { displacement, stamp, density, hooks } = settings;
  return {
    heights: texelsOf(displacement?.map),
    mask: texelsOf(displacement?.mask),
    stamp: texelsOf(stamp?.map),
    mips: displacement?.prefilter ? mipsFor(displacement.map) : undefined,
    errors: displacement && inPieces(settings) ? errorsOf(displacement.map, displacement.wrap) : undefined,
    maskErrors:
      displacement?.mask &&
      (ruleOf(density) === 'adaptive' || ('blend' in displacement && inPieces(settings)))
        ? errorsOf(displacement.mask, CLAMPED)
        : undefined,
    ...Object.fromEntries(
      Object.entries(hooks?.textures ?? {}).map(([name, map]) => [`hook_${name}`, texelsOf(map)]),
    ),
  };
}

/** The textures and the sampler that the passes read. */
export class MapBindings {
  /** The GPU error, if any, from the last upload. */
  uploadError?: Promise<GPUError | undefined>;
  private readonly slots: Record<string, MapSlot> = {};
  private wrap = CLAMPED;

  constructor(private readonly device: GPUDevice) {}

  /** A map that several of them hold counts once. */
  static bytesOf(all: MapBindings[]): number {
    const slots = all.flatMap((bindings) => Object.values(bindings.slots));
    return [...new Map(slots.map((slot) => [slot.map, slot.bytes])).values()].reduce(
      (sum, bytes) => sum + bytes,
      0,
    );
  }

  get bytes(): number {
    return MapBindings.bytesOf([this]);
  }

  /** Uploads the maps that are new or edited, and says whether any binding has changed. */
  follow(settings: ResolvedSettings, { patchParts, controlWeights }: Maps = {}): boolean {
    const { device, slots, wrap } = this;
    const wanted = Object.entries({ ...mapsFor(settings), patchParts, controlWeights });
    const fresh = wanted.filter(([name, map]) => (slots[name] ??= new MapSlot(device)).differsFrom(map));
    if (fresh.length > 0)
      this.uploadError = errorIn(device, () => fresh.forEach(([name, map]) => slots[name].set(map)));
    for (const [name, map] of wanted) if (map) slots[name].uploadChanges();
    this.wrap = settings.displacement?.wrap ?? wrap;
    return fresh.length > 0 || wrap[0] !== this.wrap[0] || wrap[1] !== this.wrap[1];
  }

  /** Uploads the edits of every map that it holds, for any settings. */
  uploadChanges(): void {
    for (const slot of Object.values(this.slots)) slot.uploadChanges();
  }

  createResources(): Resources {
    const [addressModeU, addressModeV] = this.wrap.map((mode) => addressModes[mode]);
    return {
      ...Object.fromEntries(Object.entries(this.slots).map(([name, slot]) => [name, slot.createView()])),
      heightSampler: this.device.createSampler({ addressModeU, addressModeV }),
    };
  }

  dispose(): void {
    for (const slot of Object.values(this.slots)) slot.dispose();
  }
}
