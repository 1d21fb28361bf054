import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Rgb } from '../../../state/example.ts';

export function createPaint(name: string, color: Rgb, roughness: number, scene: Scene): PBRMaterial {
  return Object.assign(new PBRMaterial(name, scene), {
    albedoColor: Color3.FromArray(color),
    metallic: 0,
    roughness,
  });
}
