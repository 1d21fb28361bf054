import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { tessellationOf } from '../../../babylon/mesh/lookup.ts';
import { meshDataOf } from '../../../babylon/mesh/source-data.ts';
import { mapFromUv } from '../../../core/settings/displacement-space.ts';
import { addScaled, cross, length, scale, subtract, transformPoint, vec3At } from '../../../core/vector.ts';
import type { Part } from '../content.ts';

const SAMPLED_TRIANGLES = 20_000;

const known = new WeakMap<Mesh, number[]>();

/** How fast U and V change along a mesh, per world unit. The median by area passes over walls that a projection smears. */
function uvRates(mesh: Mesh): number[] {
  const { positions, uvs, indices } = meshDataOf(mesh);
  const world = mesh.computeWorldMatrix(true).m;
  const samples: { area: number; rates: number[] }[] = [];
  const step = 3 * Math.ceil(indices!.length / 3 / SAMPLED_TRIANGLES);
  for (let slot = 0; uvs && slot < indices!.length; slot += step) {
    const corners = [0, 1, 2].map((k) => indices![slot + k]);
    const [a, b, c] = corners.map((vertex) => transformPoint(world, vec3At(positions, 3 * vertex)));
    const area = length(cross(subtract(b, a), subtract(c, a)));
    const rates = [0, 1].map((axis) => {
      const [atA, atB, atC] = corners.map((vertex) => uvs[2 * vertex + axis]);
      return length(addScaled(scale(subtract(c, a), atB - atA), subtract(b, a), atA - atC)) / area;
    });
    if (area > 0) samples.push({ area, rates });
  }
  const total = samples.reduce((sum, { area }) => sum + area, 0);
  return [0, 1].map((axis) => {
    let below = 0;
    samples.sort((a, b) => a.rates[axis] - b.rates[axis]);
    return samples.find(({ area }) => (below += area) > total / 2)?.rates[axis] ?? 0;
  });
}

/** The world length that the width of a part's projected map covers, as it is laid now. */
export function pictureWidth({ mesh, unit }: Part): number | undefined {
  const displacement = tessellationOf(mesh)?.settings.displacement;
  if (!displacement) return undefined;
  const { tiling = [1, 1], rotation = 0, mapping, units } = displacement;
  const [alongU, , alongV] = mapFromUv({ tiling, rotation });
  if (mapping === 'triplanar') return (units === 'world' ? 1 : unit) / Math.hypot(alongU, alongV);
  if (!known.has(mesh)) known.set(mesh, uvRates(mesh));
  const [u, v] = known.get(mesh)!;
  return 1 / Math.hypot(alongU * u, alongV * v);
}
