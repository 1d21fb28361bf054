/** What the user can ask of the brush. */
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { tessellationOf } from '../../babylon/mesh/lookup.ts';
import { bilinear, Heights } from '../../core/cpu/height.ts';
import { heightRange } from '../../core/heightfield/range.ts';
import { CLAMPED } from '../../core/heightfield/wrap.ts';
import { resolveDisplacement, type ResolvedDisplacement } from '../../core/settings/resolve.ts';
import { length, subtract } from '../../core/vector.ts';
import { writeExr, writePng } from '../../io/images/write-heights.ts';
import { edit } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { projectName, safeStem } from '../project/name.ts';
import type { Part } from '../scene/content.ts';
import { hasCopies, hasUvs, worldBounds } from '../scene/maps/measures.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { imagesIn } from '../../io/project/map-choices.ts';
import { settingsFor } from '../../io/project/mesh-settings.ts';
import { modes, type ModeName } from '../../io/project/modes.ts';
import { derive } from '../state/operations.ts';
import { canBeSculpted, UNSCULPTED } from '../../io/project/sculpt.ts';
import { dab, type Target, type Tool } from './brush.ts';
import { texelsOf, type SculptLayer } from './layer.ts';

const LARGEST_SAVED_SIDE = 4096;

const movesVertices = (mode: ModeName): boolean => modes[mode].displaces && !modes[mode].parallax;

export const isReadyForStrokes = ({ mode, maps }: EditorDocument): boolean =>
  movesVertices(mode) && !!maps.sculpt;

/** Makes the project ready for strokes: in a mode that shows them, and with UVs that can hold them. */
export function prepareSculpting(editor: Editor): Promise<void> {
  const { store, sync, status } = editor;
  return status.run(async () => {
    const [{ document }, { content }] = [store, sync];
    if (!document || !content) return;
    const { parts } = content;
    const mode = [document.mode, content.mode, 'edge' as const].find(movesVertices)!;
    const maps = { ...document.maps };
    const warnings = parts.every((part) => canBeSculpted({ ...part, ...part.scripted?.displacement }))
      ? []
      : ['A mesh that is displaced by vectors cannot be sculpted.'];
    if (!maps.sculpt) {
      const { min, max } = worldBounds(parts.map(({ mesh }) => mesh));
      maps.sculpt = { depth: length(subtract(max, min)) / 2, files: {}, inObjectSpace: true };
      const overlapping = parts.filter(
        ({ mesh, triplanarTile }) => !triplanarTile && hasUvs(mesh) && !texelsOf(mesh).areUnique,
      );
      // Triplanar mapping leaves the UVs free, so the brush gets its own.
      const isMapped = parts.some(({ map }) => map) || imagesIn(maps).length > 0;
      if (overlapping.length > 0 && !isMapped) maps.mapping = 'triplanar';
      if (overlapping.some(({ mesh }) => isMapped || hasCopies(mesh)))
        warnings.push('Parts of this model share their UVs, so a stroke shows on all of them.');
    }
    // Taking up a brush is no edit, unless it changes what is shown.
    if (mode === document.mode && maps.mapping === document.maps.mapping) store.apply(derive({ maps }));
    else edit(editor, { mode, maps });
    await sync.catchUp();
    if (content.parts.some(({ sculpted }) => !sculpted))
      warnings.push('A mesh that has copies and no UVs cannot be sculpted.');
    status.warn(warnings);
  });
}

/** The part's own height map, if it is a single one that lies at its UVs. */
function baseOf(document: EditorDocument, part: Part): ResolvedDisplacement | undefined {
  const mode = movesVertices(document.mode) ? document.mode : 'edge';
  const { displacement, groups } = settingsFor(document, mode, {
    ...part,
    sculpted: undefined,
    maskGroups: undefined,
  });
  if (!displacement || groups || displacement.layers?.length || !('data' in displacement.map))
    return undefined;
  const base = resolveDisplacement({ ...displacement, mask: undefined });
  return base.mapping === 'uv' && base.vectors === 'none' ? base : undefined;
}

/** In world units, at a point of the sculpted map. */
function baseHeights(base: ResolvedDisplacement | undefined, part: Part): (s: number, t: number) => number {
  if (!base) return () => 0;
  const [heights, unit] = [new Heights(base), base.units === 'world' ? 1 : part.unit];
  const { tiling, offset } = part.sculpted!;
  return (s, t) => unit * heights.offsetAt((s - offset[0]) / tiling[0], (t - offset[1]) / tiling[1]);
}

/** The dabs from one press of the pointer to its release, which are one step to undo. */
export class Stroke {
  private readonly targets: Target[] = [];
  private readonly touched = new Set<SculptLayer>();
  private readonly sculpture;

  constructor(private readonly editor: Editor) {
    const { sync, store, status } = editor;
    this.sculpture = sync.maps?.sculpture;
    if (status.isExclusive || !store.document || !movesVertices(store.document.mode)) return;
    for (const [index, layer] of this.sculpture?.layers ?? []) {
      const part = sync.content!.parts[index];
      if (part.mesh.isDisposed() || !canBeSculpted({ ...part, ...part.scripted?.displacement })) continue;
      const [at, { side }] = [baseHeights(baseOf(store.document, part), part), layer];
      this.targets.push({
        layer,
        baseAt: (texel) => at(((texel % side) + 0.5) / side, (Math.floor(texel / side) + 0.5) / side),
      });
    }
  }

  /** Presses the brush where the ray meets the model, and says whether it does. `spread` is its radius at a distance of 1. */
  press(ray: Ray, tool: Tool, spread: number, strength: number): boolean {
    const { viewport, store, frames, sync, status } = this.editor;
    if (this.sculpture !== sync.maps?.sculpture || status.isExclusive) return false;
    const targetOf = (mesh: AbstractMesh): Target | undefined => {
      const tessellation = tessellationOf(mesh);
      return tessellation && this.targets.find(({ layer }) => tessellationOf(layer.mesh) === tessellation);
    };
    const hit = viewport.scene.pickWithRay(
      ray,
      (mesh) => mesh.isEnabled() && mesh.isVisible && !!targetOf(mesh),
    );
    const uv = hit?.hit && hit.getTextureCoordinates();
    const center =
      uv && targetOf(hit.pickedMesh!)!.layer.texels.pointAt(uv.asArray(), hit.pickedPoint!.asArray());
    if (!center) return false;

    const fresh = this.targets.filter(({ layer }) => !layer.map);
    for (const layer of dab(tool, { center, radius: spread * hit.distance }, strength, this.targets))
      this.touched.add(layer);
    if (fresh.some(({ layer }) => layer.map)) viewport.apply(store.document!);
    frames.invalidate();
    return true;
  }

  end(): void {
    const { store, assets, sync } = this.editor;
    const { maps } = store.document!;
    if (this.touched.size === 0 || this.sculpture !== sync.maps?.sculpture || !maps.sculpt) return;
    const files = { ...maps.sculpt.files };
    for (const [index, layer] of this.sculpture!.layers) {
      if (!this.touched.has(layer) || !layer.map) continue;
      const file = layer.save();
      assets.images.sculpts.set(file.name, file);
      files[index] = file.name;
    }
    edit(this.editor, { maps: { ...maps, sculpt: { ...maps.sculpt, files } } });
  }
}

export interface SavedHeights {
  file: File;
  /** What gives the same surface, in the mesh's object units. */
  scale: number;
  midLevel: number;
}

/** For each sculpted mesh, its own height map with the strokes on top. */
export function sculptedHeights(editor: Editor, format: 'png' | 'exr'): SavedHeights[] {
  const { store, sync } = editor;
  const { parts } = sync.content!;
  const sculpted = parts.filter((part) => part.sculpted?.map);
  return sculpted.map((part, index) => {
    const { map, depth, tiling } = part.sculpted!;
    const base = baseOf(store.document!, part);
    const baseSides = base
      ? [base.map.width, base.map.height].map((size, k) => Math.abs((size * base.tiling[k]) / tiling[k]))
      : [];
    const side = Math.min(Math.ceil(Math.max(map!.width, ...baseSides)), LARGEST_SAVED_SIDE);
    const baseAt = baseHeights(base, part);
    const data = new Float32Array(side * side).map((_, i) => {
      const [s, t] = [((i % side) + 0.5) / side, (Math.floor(i / side) + 0.5) / side];
      return (baseAt(s, t) + depth * (bilinear(map!, CLAMPED, s, t) - UNSCULPTED)) / part.unit;
    });
    const heights = { width: side, height: side, data };
    const name = `${safeStem(projectName(editor))}${sculpted.length > 1 ? `_${index + 1}_${part.mesh.name}` : ''}_height.${format}`;
    if (format === 'exr') return { file: new File([writeExr(heights)], name), scale: 1, midLevel: 0 };
    const { min, max } = heightRange(heights);
    const scale = max - min || 1;
    return { file: new File([writePng(heights, min, min + scale)], name), scale, midLevel: -min / scale };
  });
}
