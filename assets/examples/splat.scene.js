import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { cobblestoneMaps } from '../../src/editor/scripting/kit/maps/cobblestone-maps.ts';
import {
  sampleHeight,
  saturate,
} from '../../src/editor/scripting/kit/maps/math.ts';
import { tilingNoise } from '../../src/editor/scripting/kit/maps/noise.ts';
import { paintMaps } from '../../src/editor/scripting/kit/maps/paint.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { MOUNTAINS } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const ground = createHills(scene);
  const maps = await paintLayers(2048 /* low: 1024 */);
  ground.material = createMaterial(
    'Splat',
    maps.splat,
    DEPTH / WIDTH,
    scene,
  );

  // Layers lie on the first map, each with its own blend.
  await BabylonTessellation.TessellatedMesh.create(ground, {
    smoothing: { method: 'phong', strength: 0.75 },
    density: { mode: 'edge', pixels: 4 /* low: 9 */ },
    cull: 'coarsen',
    displacement: {
      map: maps.turf.heights,
      scale: DEPTH,
      midLevel: 0,
      wrap: 'repeat',
      normals: 'base',
      prefilter: false,
      layers: [
        // Rock breaks through where it is the higher.
        {
          map: maps.rock.heights,
          scale: DEPTH,
          tiling: [2, 2],
          blend: 'max',
          vertexColor: 'a',
        },
        // The road takes the place of both.
        {
          map: maps.cobbles.heights,
          scale: 0.2 * DEPTH,
          tiling: [TILES, TILES],
          blend: 'mix',
          mask: maps.road.heights,
        },
      ],
    },
  });

  createCamera(scene, {
    target: [0, 0.55, -0.3],
    alpha: -1.62,
    beta: 1.24,
    radius: 5.2,
    fov: 0.7,
    minRadius: 1.5,
    maxRadius: 9,
    maxBeta: 1.45,
  });
  const look = {
    ...MOUNTAINS,
    sun: { ...MOUNTAINS.sun, elevation: 0.5 },
    shadowBox: { min: [-6, -3, -6], max: [6, 2.2, 6] },
  };
  addSunAndSky(scene, look, 4096 /* low: 2048 */);
  return scene;
};

const [WIDTH, TILES, DEPTH] = [12, 5, 0.5];
const share = (from, to, value) =>
  saturate((value - from) / (to - from));

// Where each layer lies, from 0 to 1.
const fromRoad = (u, v) =>
  Math.abs(u - 0.5 - 0.09 * Math.sin(11 * v - 2.2));
const roadAt = (u, v) =>
  share(
    0.062,
    0.05,
    fromRoad(u, v) + 0.01 * tilingNoise(u, v, 30),
  );
const rockAt = (u, v) =>
  share(-0.2, 0.4, tilingNoise(u, v, 6, 3)) *
  share(0.07, 0.13, fromRoad(u, v));

// The hills are the mesh's, and its alpha weighs the rock.
function createHills(scene) {
  const ground = BABYLON.MeshBuilder.CreateGround(
    'Hills',
    { width: WIDTH, height: WIDTH, subdivisions: 40 },
    scene,
  );
  const positions = ground.getVerticesData('position');
  const uvs = ground.getVerticesData('uv');
  const colors = [];
  for (let index = 0; index < uvs.length / 2; index++) {
    const [u, v] = [uvs[2 * index], uvs[2 * index + 1]];
    const bank = Math.sin(
      1.57 * share(0, 0.35, fromRoad(u, v)),
    );
    const crest = 1 - 8 * (v - 0.65) ** 2;
    positions[3 * index + 1] =
      bank ** 2 * (0.8 + 0.3 * tilingNoise(u, v, 4)) +
      0.5 * crest;
    colors.push(1, 1, 1, rockAt(u, v));
  }
  ground.setVerticesData('position', positions);
  ground.setVerticesData('color', colors);
  ground.createNormals(false);
  return ground;
}

async function paintLayers(size) {
  const paint = (size, heightAt) =>
    paintMaps(size, size, (u, v, texel) => {
      texel.height = heightAt(u, v);
    });
  const road = await paint(512, roadAt);
  const cobbles = await cobblestoneMaps(size / 4);
  const turf = await paint(size / 2, (u, v) => {
    const tufts =
      tilingNoise(u, v, 90) + 0.6 * tilingNoise(u, v, 230);
    return 0.17 + 0.04 * tilingNoise(u, v, 23) + 0.02 * tufts;
  });
  const rock = await paint(size / 2, (u, v) => {
    const ridge = (cells) =>
      1 - Math.abs(tilingNoise(u, v, cells));
    const rough = 0.1 * ridge(31) + 0.03 * ridge(90);
    const height = 0.6 * ridge(5) + 0.25 * ridge(13) + rough;
    return height ** 2 + 0.012 * Math.sin(75 * height);
  });

  // The material shows what the layers make of the surface.
  const texelOf = ({ heights: { width } }, u, v) =>
    Math.floor((v % 1) * width) * width +
    Math.floor((u % 1) * width);
  const heightOf = (layer, u, v) =>
    sampleHeight(layer.heights, u, v);
  const splat = await paintMaps(size, size, (u, v, texel) => {
    const grain = tilingNoise(u, v, 420);
    texel.height = heightOf(turf, u, v);
    texel.coat([0.07, 0.12, 0.025]);
    texel.coat(
      [0.2, 0.19, 0.06],
      0.4 + 0.4 * tilingNoise(u, v, 17),
    );
    texel.brighten(4.5 * texel.height + 0.3 * grain + 0.2);

    const crag = heightOf(rock, 2 * u, 2 * v);
    const rise =
      Math.max(crag - texel.height, 0) * rockAt(u, v);
    const grey = (0.07 + 0.15 * crag) * (1 + 0.3 * grain);
    texel.coat(
      [1.1 * grey, grey, 0.9 * grey],
      share(0.03, 0.07, rise),
    );
    texel.height += rise;

    const paved = heightOf(road, u, v);
    if (paved === 0) return;
    const [s, t] = [TILES * u, TILES * v];
    const at = 4 * texelOf(cobbles, s, t);
    const linear = (k) => (cobbles.color[at + k] / 255) ** 2.2;
    texel.coat([0, 1, 2].map(linear), paved);
    const stone = 0.2 * heightOf(cobbles, s, t);
    texel.height += (stone - texel.height) * paved;
  });
  return { road, cobbles, turf, rock, splat };
}
