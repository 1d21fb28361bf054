// An application that loads what the editor exported. Of the editor it has only the light, the sky and the camera.
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/KHR_texture_transform.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { applyFraming, frameModel } from '../../src/editor/scene/stage/framing.ts';
import { Stage } from '../../src/editor/scene/stage/stage.ts';

async function main() {
  const engine = new WebGPUEngine(document.querySelector('canvas'), { antialias: false });
  await engine.initAsync();
  const scene = new Scene(engine);
  const [root] = (await ImportMeshAsync('model.glb', scene)).meshes;

  // The editor gives every model a diagonal of 2, and turns it to the camera.
  const { min, max } = root.getHierarchyBoundingVectors();
  const scale = 2 / Vector3.Distance(min, max);
  root.parent = Object.assign(new TransformNode('Turntable'), {
    scaling: new Vector3().setAll(scale),
    rotation: new Vector3(0, Math.PI, 0),
    position: Vector3.Center(min, max).multiplyByFloats(1, -1, 1).scale(scale),
  });
  root.computeWorldMatrix(true);
  const box = root.getHierarchyBoundingVectors();
  const padding = new Vector3().setAll(0.6 * 0.04);
  const { framing, look } = frameModel(box.min.subtract(padding).asArray(), box.max.add(padding).asArray());
  applyFraming(new ArcRotateCamera('Camera', 0, 1, 1, Vector3.Zero(), scene), framing);
  const stage = new Stage(scene, 'low');
  stage.setLook(look);
  for (const texture of scene.textures)
    if (texture.url?.includes('.glb')) texture.anisotropicFilteringLevel = 8;

  for (const { sourceMesh } of await TessellatedMesh.restore(scene)) stage.add(sourceMesh);
  let steady = 0;
  engine.runRenderLoop(() => {
    const isFinal = scene.isReady() && scene.meshes.every((mesh) => mesh.isSettled ?? true);
    steady = isFinal ? steady + 1 : 0;
    scene.render();
    if (steady < 3) return;
    engine.stopRenderLoop();
    window.scene = scene;
  });
}

void main();
