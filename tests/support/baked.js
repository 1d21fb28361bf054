import { encode } from 'fast-png';
import Module from 'manifold-3d';

/** A 16-bit PNG of heights from 0 to 1. `heightAt` takes u and v. */
export function pngOf(width, height, heightAt) {
  const data = new Uint16Array(width * height).map((_, i) =>
    Math.round(65_535 * heightAt((i % width) / width, Math.floor(i / width) / height)),
  );
  return encode({ width, height, data, depth: 16, channels: 1 });
}

export const waves = (u, v) => 0.5 + 0.5 * Math.cos(2 * Math.PI * u) * Math.cos(2 * Math.PI * v);

export function boxOf({ positions }) {
  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let i = 0; i < positions.length; i++) {
    min[i % 3] = Math.min(min[i % 3], positions[i]);
    max[i % 3] = Math.max(max[i % 3], positions[i]);
  }
  return { min, max, size: max.map((high, axis) => high - min[axis]) };
}

let loaded;

/** What manifold-3d makes of triangles with three vertices each. It throws unless they are a solid. Its own merging would hide cracks. */
export async function solidOf({ positions }) {
  const { Manifold, Mesh } = await (loaded ??= Module().then((module) => (module.setup(), module)));
  const [numbers, points] = [new Map(), []];
  const triVerts = new Uint32Array(positions.length / 3).map((_, corner) => {
    const point = [positions[3 * corner], positions[3 * corner + 1], positions[3 * corner + 2]];
    const key = point.join();
    if (!numbers.has(key)) numbers.set(key, points.push(...point) / 3 - 1);
    return numbers.get(key);
  });
  const solid = new Manifold(new Mesh({ numProp: 3, vertProperties: Float32Array.from(points), triVerts }));
  const measures = {
    status: solid.status(),
    volume: solid.volume(),
    area: solid.surfaceArea(),
    genus: solid.genus(),
  };
  solid.delete();
  return measures;
}
