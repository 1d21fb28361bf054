import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { scaleMaps } from '../../src/editor/scripting/kit/maps/scale-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const height = 0.045;
  const maps = await scaleMaps(1024 /* low: 512 */);
  const arm = createTentacle(scene);
  arm.material = createMaterial(
    'Scales',
    maps,
    height / 0.95,
    scene,
  );

  // Bones and morph targets move the coarse mesh first. It is
  // rounded and displaced after that, in every frame.
  await BabylonTessellation.TessellatedMesh.create(arm, {
    smoothing: { method: 'pn', strength: 1 },
    density: { mode: 'edge', pixels: 2.5 /* low: 5 */ },
    cull: 'coarsen',
    displacement: {
      map: maps.heights,
      scale: height,
      midLevel: 0.4,
      wrap: 'repeat',
      normals: 'base',
    },
  });

  let time = 0;
  pose(arm, time);
  scene.onBeforeRenderObservable.add(() =>
    pose(arm, (time += frameSeconds(engine))),
  );

  const studio = frameModel([-2, 0, -1.2], [2, 2.9, 1.2]);
  createCamera(scene, {
    ...studio.framing,
    target: [0, 1.2, 0],
    radius: 6,
    beta: 1.4,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};

function pose({ skeleton, morphTargetManager }, time) {
  const breath = morphTargetManager.getTarget(0);
  breath.influence = 0.5 + 0.5 * Math.sin(1.7 * time);
  skeleton.bones.forEach((bone, i) => {
    const wave = 1.1 * time - 0.6 * i;
    const bend = 0.42 * Math.sqrt(i / 2);
    bone.rotation = new BABYLON.Vector3(
      0.3 * bend * Math.cos(wave),
      0,
      bend * Math.sin(wave + 0.6),
    );
  });
}

function createTentacle(scene) {
  const [height, links] = [2.8, 7];
  const shape = {
    height,
    diameterTop: 0.1,
    diameterBottom: 0.75,
    tessellation: 6,
    subdivisions: links,
  };
  const arm = BABYLON.MeshBuilder.CreateCylinder(
    'Tentacle',
    shape,
    scene,
  );
  arm.bakeTransformIntoVertices(
    BABYLON.Matrix.Translation(0, height / 2, 0),
  );

  // Each ring of vertices follows a bone. A morph swells it.
  const positions = arm.getVerticesData('position');
  const uvs = arm.getVerticesData('uv');
  const [joints, weights, swollen] = [[], [], []];
  for (let i = 0; i < arm.getTotalVertices(); i++) {
    const [x, y, z] = positions.slice(3 * i, 3 * i + 3);
    const swell = 1 + 0.5 * Math.sin((Math.PI * y) / height);
    joints.push(Math.round((links * y) / height), 0, 0, 0);
    weights.push(1, 0, 0, 0);
    swollen.push(swell * x, y, swell * z);
    uvs[2 * i + 1] *= 2;
  }
  arm.setVerticesData('uv', uvs);
  arm.setVerticesData('matricesIndices', joints);
  arm.setVerticesData('matricesWeights', weights);

  arm.skeleton = new BABYLON.Skeleton('Spine', 'spine', scene);
  const { bones } = arm.skeleton;
  for (let i = 0; i <= links; i++) {
    const rest = BABYLON.Matrix.Translation(
      0,
      i && height / links,
      0,
    );
    new BABYLON.Bone(
      `Link ${i}`,
      arm.skeleton,
      bones.at(-1),
      rest,
    );
  }
  const breath = new BABYLON.MorphTarget('Breath', 0, scene);
  breath.setPositions(swollen);
  arm.morphTargetManager = new BABYLON.MorphTargetManager(
    scene,
  );
  arm.morphTargetManager.addTarget(breath);
  return arm;
}
