import {
  Bone,
  Matrix,
  MeshBuilder,
  MorphTarget,
  MorphTargetManager,
  Skeleton,
  Vector3,
} from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

const [height, links] = [2.8, 7];
const maps = await kit.scaleMaps(kit.highQuality ? 1024 : 512);
const arm = MeshBuilder.CreateCylinder('Tentacle', {
  height,
  diameterTop: 0.1,
  diameterBottom: 0.75,
  tessellation: 6,
  subdivisions: links,
});
arm.bakeTransformIntoVertices(
  Matrix.Translation(0, height / 2, 0),
);
arm.material = kit.createMaterial('Scales', maps, 0.95);

// Each ring of vertices follows one bone. A morph swells them.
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

arm.skeleton = new Skeleton('Spine', 'spine', scene);
const { bones } = arm.skeleton;
for (let i = 0; i <= links; i++) {
  const rest = Matrix.Translation(0, i && height / links, 0);
  new Bone(`Link ${i}`, arm.skeleton, bones.at(-1), rest);
}
const breath = new MorphTarget('Breath', 0, scene);
breath.setPositions(swollen);
arm.morphTargetManager = new MorphTargetManager(scene);
arm.morphTargetManager.addTarget(breath);

let time = 0;
function move(seconds) {
  time += seconds;
  breath.influence = 0.5 + 0.5 * Math.sin(1.7 * time);
  bones.forEach((bone, i) => {
    const wave = 1.1 * time - 0.6 * i;
    const bend = 0.42 * Math.sqrt(i / 2);
    bone.rotation = new Vector3(
      0.3 * bend * Math.cos(wave),
      0,
      bend * Math.sin(wave + 0.6),
    );
  });
}
move(0);
onFrame(move);

await TessellatedMesh.create(
  arm,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
  bounds: { min: [-2, 0, -1.2], max: [2, 2.9, 1.2] },
  framing: { target: [0, 1.2, 0], radius: 6, beta: 1.4 },
});
