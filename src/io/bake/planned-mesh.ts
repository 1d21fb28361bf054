import type { Vertices } from '../../core/cpu/vertex-writer.ts';
import type { Result } from '../../core/types.ts';
import type { Pool } from './pool.ts';

/** A mesh that is ready to be tessellated. */
export interface PlannedMesh {
  /** About how many triangles its density asks for, before poke. */
  demand: number;
  /** `level` is how far the budget has lowered the density. */
  make(pool: Pool, onProgress: (share: number) => void): Promise<{ result: Result; level: number }>;
}

/** Copies a share's vertices into the whole mesh's. Memory that is never written takes no room, so zeros are left out. */
export function placeVertices(whole: Vertices, part: Vertices, first: number): void {
  for (const [key, values] of Object.entries(part) as [keyof Vertices, Float32Array][]) {
    const into = whole[key] as Float32Array;
    if (key !== 'uvs' || values.some(Boolean))
      into.set(values, first * ((3 * into.length) / whole.positions.length));
  }
}
