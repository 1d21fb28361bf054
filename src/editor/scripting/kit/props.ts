/** Small things that stand about in the tiled world. */
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createPlainMaterial, createTexture } from './material.ts';

const STRIPE_COLORS = [
  [230, 45, 30],
  [245, 175, 20],
  [25, 105, 225],
];
const STRIPES_WIDTH = 96;

/** A fir 6 tall, which stands on its origin. */
export function createFir(scene: Scene): Mesh {
  const cone = (diameterBottom: number, bottom: number, top: number): Mesh => {
    const shape = {
      diameterTop: 0,
      diameterBottom,
      height: top - bottom,
      tessellation: 7,
      cap: Mesh.CAP_START,
    };
    const mesh = CreateCylinder('Fir', shape, scene);
    mesh.position.y = (bottom + top) / 2;
    mesh.rotation.y = bottom;
    return mesh;
  };
  const fir = Mesh.MergeMeshes([
    cone(0.5, -1, 4),
    cone(2.9, 0.7, 3.6),
    cone(2.2, 2.1, 4.8),
    cone(1.4, 3.6, 6),
  ])!;
  fir.name = 'Firs';
  fir.material = createPlainMaterial('Fir', [0.012, 0.05, 0.016], 1, scene);
  return fir;
}

/** Materials for beach balls, whose stripes show them rolling. */
export function createStripes(scene: Scene): PBRMaterial[] {
  return STRIPE_COLORS.map((color) => {
    const isWhite = (x: number): boolean => Math.floor((6 * x) / STRIPES_WIDTH) % 2 === 0;
    const row = Array.from({ length: STRIPES_WIDTH }, (_, x) => [
      ...(isWhite(x) ? [235, 235, 230] : color),
      255,
    ]);
    const material = createPlainMaterial('Stripes', [1, 1, 1], 0.3, scene);
    material.albedoTexture = createTexture(
      'Stripes',
      Uint8Array.from(row.flat()),
      { width: STRIPES_WIDTH, height: 1 },
      scene,
    );
    return material;
  });
}
