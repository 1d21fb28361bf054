/** An elevation file as a model: a project keeps it, names it and reads it again as it does a mesh file. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { TERRAIN_SIDE as SIDE, terrainGrid } from '../../model/terrain.ts';
import { inNewScene } from '../scene/model.ts';
import type { Model } from '../scene/content.ts';
import type { MapFile } from '../scene/maps/map-files.ts';
import { withMapWorker } from '../scene/maps/worker-client.ts';
import { frameModel } from '../scene/stage/framing.ts';
import { createLandscapeMaterial } from '../scripting/kit/material.ts';
import type { ModeDefaults, Quality } from '../state/example.ts';
import type { TerrainMaps } from './maps.ts';

const metres = (length: number): string => `${Number(length.toFixed(1)).toLocaleString('en')} m`;
const distance = (length: number): string =>
  length < 2000 ? metres(Number(length.toPrecision(3))) : `${Number((length / 1000).toPrecision(3))} km`;

/** What the file gave and what was assumed, in sentences. */
function describeTerrain({ elevation }: MapFile, [width, relief, depth]: TerrainMaps['extent']): string {
  const { spacing, altitudes } = elevation;
  const size = `It covers ${distance(width)} by ${distance(depth)}`;
  const range = altitudes && `from ${metres(altitudes[0])} to ${metres(altitudes[1])}`;
  const share = `${Math.round((100 * relief) / Math.max(width, depth))}% of its longer side`;
  if (spacing && range) return `${size}, and rises ${range}, in true proportion.`;
  const known = spacing
    ? `${size}, but does not say how high it is`
    : range
      ? `Its heights are taken for metres, ${range}. It does not say how wide it is`
      : 'It does not say how wide or high it is';
  return `${known}, so its relief is set to ${share}. Height changes that.`;
}

function defaultsFor(relief: number, high: boolean): ModeDefaults {
  return {
    parallax: { layers: 100 },
    maxFactor: 1024,
    fixed: { factor: high ? 64 : 24 },
    distance: { factor: high ? 128 : 40, minDistance: SIDE / 2, maxDistance: 2.5 * SIDE },
    edge: { pixels: high ? 4 : 8 },
    adaptive: { errorPixels: high ? 0.5 : 1 },
    phong: { strength: 0.75 },
    local: { factor: high ? 128 : 48, center: [0, relief / 2, 0], innerRadius: 1, outerRadius: 2.5 },
    poke: { length: 0.1, target: 'tessellated', factor: 4 },
  };
}

export function terrainModel(scene: Scene, image: MapFile, maps: TerrainMaps, quality: Quality): Model {
  const title = image.file.name;
  const { mesh: grid, size } = terrainGrid(maps, image.elevation);
  const [width, relief, depth] = size;
  const mesh = new Mesh(title, scene);
  const { positions, normals, tangents, uvs, indices } = grid;
  Object.assign(new VertexData(), { positions, normals, tangents, uvs, indices }).applyToMesh(mesh);
  mesh.material = createLandscapeMaterial('Terrain', maps, maps, scene);
  // From low down, one sees under its raised edges.
  mesh.material.backFaceCulling = false;

  const { framing, look } = frameModel([-width / 2, -SIDE / 200, -depth / 2], [width / 2, relief, depth / 2]);
  const fileFromWorld = Matrix.FromArray(grid.fileFromObject!);
  return {
    title,
    caption: `${title} is shown as a terrain. ${describeTerrain(image, maps.extent)}`,
    isTerrain: true,
    parts: [{ mesh, unit: 1, map: { width: maps.width, height: maps.height, data: maps.data } }],
    mode: 'adaptive',
    defaults: defaultsFor(relief, quality === 'high'),
    displacement: { scale: Number(relief.toPrecision(4)), midLevel: 0, wrap: 'clamp', normals: 'base' },
    framing: {
      ...framing,
      target: [0, 0, -depth / 16],
      alpha: -Math.PI / 2 + 0.2,
      beta: 0.9,
      radius: 0.75 * framing.radius,
      minRadius: SIDE / 20,
    },
    look: {
      ...look,
      sun: { azimuth: 3.5, elevation: 0.5, color: [1, 0.9, 0.76], intensity: 7 },
      shadowBox: { min: look.shadowBox.min, max: [width / 2, Math.max(2 * relief, SIDE / 10), depth / 2] },
    },
    files: [image.file],
    fileFromWorld,
    gltfFromWorld: fileFromWorld.multiply(Matrix.FromValues(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1)),
    dispose: () => mesh.dispose(false, true),
  };
}

/** It comes in a new scene, on the engine of the one given. */
export async function loadTerrain(shown: Scene, image: MapFile, quality: Quality): Promise<Model> {
  const maps = await withMapWorker((jobs) => jobs.terrain(image));
  return (
    await inNewScene(shown.getEngine(), async (scene) => ({
      model: terrainModel(scene, image, maps, quality),
    }))
  ).model;
}
