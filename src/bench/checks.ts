/** A wrong result must not get a time. Each of these throws. */
import { tessellate, tessellateOnCpu } from '../core/index.ts';
import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import type { Result } from '../core/types.ts';
import {
  patternSettings,
  unitPatch,
  unitQuad,
  unmatchedTriangles,
  type PatternCase,
} from './pattern-check.ts';
import type { Input } from './workloads.ts';

function insist(holds: boolean, failure: string): void {
  if (!holds) throw new Error(`The GPU's result is wrong: ${failure}.`);
}

/** The open edges, less those along the sides of a square in XZ that reaches `outline` from the origin. */
export function countCracks(result: Result, outline = Infinity): number {
  const { open } = findEdgeFaults(result);
  const isOnSide = (edge: number, axis: number): boolean =>
    Math.abs(result.positions[3 * open[edge] + axis] + result.positions[3 * open[edge + 1] + axis]) >
    2 * outline * (1 - 1e-6);
  return open.filter((_, i) => i % 2 === 0 && !isOnSide(i, 0) && !isOnSide(i, 2)).length;
}

export function checkClosed(result: Result, outline?: number): void {
  const { positions, normals, indices } = result;
  insist(
    indices.length > 0 && indices.every((index) => 3 * index < positions.length),
    'indices are out of range',
  );
  insist(positions.every(Number.isFinite), 'a position is not finite');
  for (let i = 0; i < normals.length; i += 3) {
    insist(
      Math.abs(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2 - 1) < 1e-3,
      'a normal is not unit',
    );
  }
  const open = countCracks(result, outline);
  insist(open === 0, `${open} edges are open`);
}

export async function checkAgainstCpu(device: GPUDevice, { mesh, settings, view }: Input): Promise<void> {
  const [gpu, cpu] = [await tessellate(device, mesh, settings, view), tessellateOnCpu(mesh, settings, view)];
  const agree = (key: 'indices' | 'positions' | 'uvs', tolerance: number): void =>
    insist(
      gpu[key].length === cpu[key].length &&
        gpu[key].every((value, i) => Math.abs(value - cpu[key][i]) <= tolerance),
      `its ${key} differ from the CPU's`,
    );
  agree('indices', 0);
  agree('positions', 2e-5);
  agree('uvs', 2e-5);
}

export async function checkPatterns(device: GPUDevice, patterns: PatternCase[]): Promise<void> {
  for (const pattern of patterns) {
    insist(
      unmatchedTriangles(
        pattern,
        await tessellate(device, pattern.edges.length === 4 ? unitQuad : unitPatch, patternSettings(pattern)),
      ) === 0,
      `the ${pattern.partitioning} pattern for ${pattern.edges} and ${pattern.inside} is not the hardware's`,
    );
  }
}
