/** Answers one request of bake.ts. It is a program of its own, so that its memory is that of the bake alone. */
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { boundsOf } from '../core/mesh/weld.ts';
import type { Density, Displacement } from '../core/types.ts';
import { length, subtract } from '../core/vector.ts';
import { bakePieces } from '../io/bake/bake-model.ts';
import { planMesh } from '../io/bake/plan-mesh.ts';
import { readModel } from '../io/read/read-model.ts';
import type { Format } from '../io/write/formats.ts';
import { countTriangles, type Model } from '../model/model.ts';
import { meshDataOf } from '../model/tessellate.ts';
import { WORKERS, type Bake, type BakeRequest } from './bake.ts';
import { fractal } from './terrain/maps.ts';

const MAP_SIDE = 1024;

/** A flanged bush as a CAD program would export it: long slivers between sharp edges. */
function bush(): File {
  const SIDES = 96;
  const radii = [12, 45, 45, 24, 20, 20, 12];
  const heights = [0, 0, 8, 8, 12, 60, 60];
  const vertex = (ring: number, side: number): string => {
    const [radius, angle] = [radii[ring % radii.length], (2 * Math.PI * (side % SIDES)) / SIDES];
    return `vertex ${radius * Math.cos(angle)} ${radius * Math.sin(angle)} ${heights[ring % radii.length]}\n`;
  };
  const facet = (...corners: string[]): string =>
    `facet normal 0 0 0\nouter loop\n${corners.join('')}endloop\nendfacet\n`;
  const facets = radii.flatMap((_, ring) =>
    Array.from({ length: SIDES }, (_, side) => {
      const [start, end] = [vertex(ring, side), vertex(ring + 1, side + 1)];
      return facet(start, vertex(ring, side + 1), end) + facet(start, end, vertex(ring + 1, side));
    }),
  );
  return new File(['solid bush\n', ...facets, 'endsolid bush\n'], 'bush.stl');
}

const open = async (part?: string): Promise<Model> =>
  (await readModel(part ? new File([readFileSync(part)], basename(part)) : bush())).model;

function createMap(): Displacement['map'] {
  const at = fractal(4, 4);
  const data = new Float32Array(MAP_SIDE ** 2).map((_, i) =>
    at((i % MAP_SIDE) / MAP_SIDE, Math.floor(i / MAP_SIDE) / MAP_SIDE),
  );
  return { width: MAP_SIDE, height: MAP_SIDE, data };
}

/** A tile is a fifth of the part's diagonal, and a thirtieth as deep. */
function displacementOn({ meshes: [{ positions, indices }] }: Model, map: Displacement['map']): Displacement {
  const { min, max } = boundsOf(positions, indices);
  const tile = length(subtract(max, min)) / 5;
  return { map, mapping: 'triplanar', tiling: [1 / tile, 1 / tile], scale: tile / 30, midLevel: 0.5 };
}

function densitiesFor(model: Model, triangles: number): Density[] {
  const displacement = displacementOn(model, createMap());
  const data = meshDataOf(model.meshes[0], {});
  // The count goes about as the inverse square of a length, and as the inverse of an error.
  const fit = (densityAt: (size: number) => Density, power: number): Density => {
    let size = displacement.scale / 10;
    for (let step = 0; step < 4; step++) {
      const { demand } = planMesh(data, { density: densityAt(size), displacement, maxTriangles: Infinity });
      size *= (demand / triangles) ** power;
    }
    return densityAt(Number(size.toPrecision(2)));
  };
  const factor = Math.ceil(Math.sqrt(triangles / 1.5 / countTriangles(model.meshes)));
  return [
    { mode: 'fixed', factor },
    fit((size) => ({ mode: 'length', length: size }), 1 / 2),
    fit((size) => ({ mode: 'tolerance', error: size }), 3 / 4),
  ];
}

async function bakeHere(density: Density, format: Format, part?: string): Promise<Bake> {
  const [map, folder] = [createMap(), mkdtempSync(join(tmpdir(), 'bake-'))];
  try {
    const [start, startCpu] = [performance.now(), process.cpuUsage()];
    const model = await open(part);
    const settings = { density, displacement: displacementOn(model, map) };
    const { pieces, triangles } = await bakePieces(model, settings, format, { workers: WORKERS });
    await writeFile(join(folder, format), pieces);
    const { user, system } = process.cpuUsage(startCpu);
    return {
      density,
      format,
      triangles,
      seconds: (performance.now() - start) / 1e3,
      cpuSeconds: (user + system) / 1e6,
      fileBytes: statSync(join(folder, format)).size,
      peakBytes: 1024 * process.resourceUsage().maxRSS,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const request: BakeRequest = JSON.parse(process.argv[2]);
const answer =
  'triangles' in request
    ? densitiesFor(await open(request.part), request.triangles)
    : await bakeHere(request.density, request.format, request.part);
console.log(JSON.stringify(answer));
