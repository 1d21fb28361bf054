import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { applyFraming } from '../../scene/stage/framing.ts';
import type { Framing } from '../../state/example.ts';

export function createCamera(scene: Scene, framing: Framing): ArcRotateCamera {
  const camera = new ArcRotateCamera('Camera', 0, 1, 1, Vector3.Zero(), scene);
  applyFraming(camera, framing);
  camera.attachControl();
  return camera;
}
