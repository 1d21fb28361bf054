/** What a web developer has without this library, on one CPU core. */
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { PlaneGeometry } from 'three';
import { TessellateModifier } from 'three/addons/modifiers/TessellateModifier.js';
import { tessellateOnCpu } from '../core/index.ts';
import { plane, randomMap, torus } from './shapes.ts';
import { timeOnCpu } from './stopwatch.ts';

export interface Rival {
  name: string;
  triangles: number;
  milliseconds: number;
}

const GRID = 24;
const MAP_SIDE = 1024;

export function measureRivals(): Rival[] {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  const map = randomMap(MAP_SIDE, MAP_SIDE);
  const pixels = new Uint8Array(4 * map.data.length).map((_, i) => 255 * map.data[i >> 2]);

  // Each returns its number of triangles.
  const rivals: Record<string, () => number> = {
    'Babylon: increaseVertices and applyDisplacementMapFromBuffer': () => {
      const mesh = CreateGround('ground', { subdivisions: GRID, updatable: true }, scene);
      mesh.increaseVertices(15);
      mesh.applyDisplacementMapFromBuffer(pixels, MAP_SIDE, MAP_SIDE, 0, 0.01);
      return mesh.getTotalIndices() / 3;
    },
    'three.js: TessellateModifier, which does not displace': () =>
      new TessellateModifier(1e-6, 8).modify(new PlaneGeometry(1, 1, GRID, GRID)).attributes.position.count /
      3,
    tessellateOnCpu: () =>
      tessellateOnCpu(plane(GRID), {
        density: { mode: 'fixed', factor: 13 },
        displacement: { map, scale: 0.01 },
      }).indices.length / 3,
    'The same on a torus, with PN smoothing': () =>
      tessellateOnCpu(torus(GRID, GRID), {
        density: { mode: 'fixed', factor: 13 },
        smoothing: { method: 'pn', strength: 1 },
        displacement: { map, scale: 0.01 },
      }).indices.length / 3,
    'The same on a torus, with a triplanar map': () =>
      tessellateOnCpu(torus(GRID, GRID), {
        density: { mode: 'fixed', factor: 13 },
        displacement: { map, scale: 0.01, mapping: 'triplanar' },
      }).indices.length / 3,
  };
  const results = Object.entries(rivals).map(([name, run]) => ({
    name,
    triangles: run(),
    milliseconds: timeOnCpu(3, run),
  }));
  scene.getEngine().dispose();
  return results;
}
