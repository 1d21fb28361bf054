import {
  Bone,
  Matrix,
  Mesh,
  Skeleton,
  Vector3,
  VertexData,
} from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

const [arms, turn, size] = [5, (2 * Math.PI) / 5, 4.6];
// Along an arm: distance, half width and height.
const sections = [
  [0.95, 0.37, 0.33],
  [1.4, 0.29, 0.26],
  [1.8, 0.2, 0.19],
  [2.15, 0.1, 0.11],
];
const [positions, uvs, joints, weights] = [[], [], [], []];
const [faces, edges, sharpness] = [[], [], []];

function vertex(yaw, point, bone) {
  const { x, y, z } = Vector3.TransformCoordinates(
    new Vector3(...point),
    Matrix.RotationY(yaw),
  );
  uvs.push(0.5 + x / size, 0.5 + z / size);
  joints.push(bone, 0, 0, 0);
  weights.push(1, 0, 0, 0);
  return positions.push(x, y, z) / 3 - 1;
}

// The body is two pentagons, and an arm grows from each side.
const pentagon = (radius, y) =>
  Array.from({ length: arms }, (_, i) =>
    vertex((i - 0.5) * turn, [radius, y, 0], 0),
  );
const [belly, back] = [pentagon(0.68, 0), pentagon(0.36, 0.5)];
faces.push(belly, [...back].reverse());

const skeleton = new Skeleton('Arms', 'arms', scene);
const body = new Bone('Body', skeleton);
const links = [];
for (let arm = 0; arm < arms; arm++) {
  const [yaw, next] = [arm * turn, (arm + 1) % arms];
  let ring = [belly[next], back[next], back[arm], belly[arm]];
  let bone = body;
  sections.forEach(([x, width, y], link) => {
    const rest = Matrix.Translation(link ? 0.44 : 0.5, 0, 0);
    if (!link) rest.multiplyToRef(Matrix.RotationY(yaw), rest);
    bone = new Bone(`Arm ${arm}.${link}`, skeleton, bone, rest);
    links.push({ bone, arm, link });
    const joint = skeleton.bones.length - 1;
    const outer = [
      [x, 0, -width],
      [x, y, -0.3 * width],
      [x, y, 0.3 * width],
      [x, 0, width],
    ].map((point) => vertex(yaw, point, joint));
    for (let k = 0; k < 4; k++) {
      const l = (k + 1) % 4;
      faces.push([ring[k], outer[k], outer[l], ring[l]]);
      // The rim is sharp, and the ridges only a little.
      edges.push(ring[k], outer[k]);
      sharpness.push(k % 3 ? 1 : 10);
    }
    ring = outer;
  });
  faces.push([...ring].reverse());
}

// Babylon holds triangles, so each face is a fan of them.
const indices = faces.flatMap(([first, ...others]) =>
  others.slice(1).flatMap((c, i) => [first, others[i], c]),
);
const normals = [];
VertexData.ComputeNormals(positions, indices, normals);
const star = new Mesh('Starfish', scene);
Object.assign(new VertexData(), {
  ...{ positions, normals, uvs, indices },
  matricesIndices: joints,
  matricesWeights: weights,
}).applyToMesh(star);
star.skeleton = skeleton;

// Seen from above: rows of knobs on a grainy skin.
const side = kit.highQuality ? 1024 : 512;
const maps = await kit.paintMaps(side, side, (u, v, texel) => {
  const [x, z] = [size * (u - 0.5), size * (v - 0.5)];
  const [radius, angle] = [Math.hypot(x, z), Math.atan2(z, x)];
  const fold = angle - turn * Math.round(angle / turn);
  const along = radius * Math.cos(fold);
  const across = Math.abs(radius * Math.sin(fold));
  const taper = 1 - 0.3 * along;
  const row = (spacing, offset, width) => {
    const gap = along - spacing * Math.round(along / spacing);
    const apart = Math.hypot(gap, across - offset);
    return kit.smoothstep(width * taper, 0, apart);
  };
  const knob = Math.max(
    row(0.26, 0, 0.15),
    0.55 * row(0.13, 0.33 - 0.135 * along, 0.075),
  );
  const grain = kit.tilingNoise(u, v, 128);
  texel.height = 0.1 + 0.85 * knob * taper + 0.04 * grain;
  texel.coat([0.75, 0.16, 0.02]);
  texel.coat(
    [0.3, 0.015, 0.02],
    kit.smoothstep(0.26, 0, across),
  );
  texel.brighten(1 + 0.35 * grain);
  texel.coat(
    [0.95, 0.75, 0.45],
    kit.smoothstep(0.15, 0.5, knob),
  );
  texel.roughness = 0.55 - 0.25 * knob;
});
star.material = kit.createMaterial('Skin', maps, size);

let time = 0;
function move(seconds) {
  time += seconds;
  for (const { bone, arm, link } of links) {
    const wave = 1.2 * time + 2 * arm * turn - 0.7 * link;
    bone.rotation = new Vector3(
      0,
      link ? 0.16 * Math.cos(wave) : arm * turn,
      (0.04 + 0.08 * link) * (1 + Math.sin(wave)),
    );
  }
}
move(0);
onFrame(move);

await TessellatedMesh.create(
  star,
  settings({ displacement: { map: maps.heights } }),
  {
    faceSizes: faces.map((face) => face.length),
    creases: {
      edges: new Uint32Array(edges),
      sharpness: new Float32Array(sharpness),
    },
  },
);

kit.setStage({
  bounds: { min: [-2.2, -0.03, -2.2], max: [2.2, 1.2, 2.2] },
  framing: { target: [0, 0.1, 0], radius: 7, beta: 0.75 },
});
