/** The settings that each mesh of a model is baked with. */
import { checkNumber, refuse } from '../../core/checks.ts';
import { heightRange } from '../../core/heightfield/range.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { boundsOf } from '../../core/mesh/weld.ts';
import { partsOf } from '../../core/settings/groups.ts';
import { resolveForCpu, type ResolvedDisplacement } from '../../core/settings/resolve.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import type { Density, MeshData, Settings } from '../../core/types.ts';
import { length, subtract } from '../../core/vector.ts';
import { limits } from '../limits.ts';

/** Lengths are in the model's unit. Without a `density`, one is chosen that is fine enough for the map. */
export type BakeSettings = Partial<Settings>;

/** The error of the chosen density, as shares of the relief's depth and, for smoothing, of the mesh's diagonal. */
const [RELIEF_SHARE, DIAGONAL_SHARE] = [1 / 25, 1 / 5000];

function densityFor(mesh: MeshData, settings: BakeSettings): Density {
  const none: Density = { mode: 'none' };
  const resolved = resolveForCpu({ ...settings, density: none, maxTriangles: Infinity }, countPatches(mesh));
  const reliefs = partsOf(resolved)
    .flatMap((part): ResolvedDisplacement[] => part?.layers ?? (part ? [part] : []))
    .map(({ map, scale, vectors }) => {
      const { min, max } = heightRange(map, undefined, vectors === 'none' ? 1 : 4);
      return Math.abs(scale) * (max - min);
    });
  const { min, max } = boundsOf(mesh.positions, mesh.indices as Uint32Array);
  const errors = [
    RELIEF_SHARE * Math.max(0, ...reliefs),
    resolved.smoothing ? DIAGONAL_SHARE * length(subtract(max, min)) : 0,
  ].filter((error) => error > 0);
  return errors.length > 0 ? { mode: 'tolerance', error: Math.min(...errors) } : none;
}

/**
 * `share` is the mesh's share of the model's triangles, and so of a budget. A density that was asked for has no budget
 * but the limit, unless it is given one.
 */
export function settingsFor(mesh: MeshData, given: BakeSettings, share: number): Settings {
  if (given.isolines) refuse('isolines', 'makes lines, and a model holds triangles', 'Leave it out');
  const { patchCount } = countPatches(mesh);
  const { density = densityFor(mesh, given) } = given;
  const unasked = given.density
    ? limits.bakedTriangles
    : Math.max(share * numberSpecs.maxTriangles.default, 3 * patchCount);
  const budget =
    given.maxTriangles === undefined
      ? unasked
      : share * checkNumber('maxTriangles', given.maxTriangles, numberSpecs.maxTriangles);
  return {
    ...given,
    density,
    maxTriangles: Math.min(Math.max(Math.round(budget), 1), limits.bakedTriangles),
  };
}

/** For a file that holds no normals. Only poke needs them to place a vertex. */
export function withoutNormals(settings: Settings): Settings {
  const plain = <Part extends Pick<Settings, 'displacement'> | undefined>(part: Part): Part =>
    part?.displacement ? { ...part, displacement: { ...part.displacement, normals: 'base' } } : part;
  if (settings.poke) return settings;
  const { groups } = settings;
  return { ...plain(settings), ...(Array.isArray(groups) && { groups: groups.map(plain) }) };
}
