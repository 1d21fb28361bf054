import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { smoothstep } from '../../src/editor/scripting/kit/maps/math.ts';
import { tilingNoise } from '../../src/editor/scripting/kit/maps/noise.ts';
import { paintMaps } from '../../src/editor/scripting/kit/maps/paint.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { frameModel } from '../../src/editor/scene/stage/framing.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const height = 0.11;
  const { star, faces, edges, sharpness, links } =
    createCage(scene);
  const maps = await skinMaps(1024 /* low: 512 */);
  star.material = createMaterial(
    'Skin',
    maps,
    height / SIZE,
    scene,
  );

  // Catmull-Clark needs the cage's own faces, which Babylon
  // holds as fans of triangles. Creases keep edges sharp.
  const cage = {
    faceSizes: faces.map((face) => face.length),
    creases: {
      edges: new Uint32Array(edges),
      sharpness: new Float32Array(sharpness),
    },
  };
  await BabylonTessellation.TessellatedMesh.create(
    star,
    {
      smoothing: { method: 'catmull-clark' },
      density: { mode: 'edge', pixels: 2.5 /* low: 5 */ },
      cull: 'coarsen',
      displacement: {
        map: maps.heights,
        scale: height,
        midLevel: 0.1,
        wrap: 'clamp',
        normals: 'base',
      },
    },
    cage,
  );

  let time = 0;
  pose(links, time);
  scene.onBeforeRenderObservable.add(() =>
    pose(links, (time += frameSeconds(engine))),
  );

  const studio = frameModel(
    [-2.2, -0.03, -2.2],
    [2.2, 1.2, 2.2],
  );
  createCamera(scene, {
    ...studio.framing,
    target: [0, 0.1, 0],
    radius: 8.4,
    beta: 0.75,
  });
  addSunAndSky(scene, studio.look, 4096 /* low: 2048 */);
  return scene;
};

const [ARMS, TURN, SIZE] = [5, (2 * Math.PI) / 5, 4.6];
// Along an arm: distance, half width and height.
const SECTIONS = [
  [0.95, 0.37, 0.33],
  [1.4, 0.29, 0.26],
  [1.8, 0.2, 0.19],
  [2.15, 0.1, 0.11],
];

function pose(links, time) {
  for (const { bone, arm, link } of links) {
    const wave = 1.2 * time + 2 * arm * TURN - 0.7 * link;
    bone.rotation = new BABYLON.Vector3(
      0,
      link ? 0.16 * Math.cos(wave) : arm * TURN,
      (0.04 + 0.08 * link) * (1 + Math.sin(wave)),
    );
  }
}

function createCage(scene) {
  const [positions, uvs, joints, weights] = [[], [], [], []];
  const [faces, edges, sharpness] = [[], [], []];

  function vertex(yaw, point, bone) {
    const { x, y, z } = BABYLON.Vector3.TransformCoordinates(
      new BABYLON.Vector3(...point),
      BABYLON.Matrix.RotationY(yaw),
    );
    uvs.push(0.5 + x / SIZE, 0.5 + z / SIZE);
    joints.push(bone, 0, 0, 0);
    weights.push(1, 0, 0, 0);
    return positions.push(x, y, z) / 3 - 1;
  }

  // The body is two pentagons. An arm grows from each side.
  const pentagon = (radius, y) =>
    Array.from({ length: ARMS }, (_, i) =>
      vertex((i - 0.5) * TURN, [radius, y, 0], 0),
    );
  const [belly, back] = [
    pentagon(0.68, 0),
    pentagon(0.36, 0.5),
  ];
  faces.push(belly, [...back].reverse());

  const skeleton = new BABYLON.Skeleton('Arms', 'arms', scene);
  const body = new BABYLON.Bone('Body', skeleton);
  const links = [];
  for (let arm = 0; arm < ARMS; arm++) {
    const [yaw, next] = [arm * TURN, (arm + 1) % ARMS];
    let ring = [belly[next], back[next], back[arm], belly[arm]];
    let bone = body;
    SECTIONS.forEach(([x, width, y], link) => {
      const rest = BABYLON.Matrix.Translation(
        link ? 0.44 : 0.5,
        0,
        0,
      );
      if (!link)
        rest.multiplyToRef(BABYLON.Matrix.RotationY(yaw), rest);
      bone = new BABYLON.Bone(
        `Arm ${arm}.${link}`,
        skeleton,
        bone,
        rest,
      );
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
  BABYLON.VertexData.ComputeNormals(
    positions,
    indices,
    normals,
  );
  const star = new BABYLON.Mesh('Starfish', scene);
  Object.assign(new BABYLON.VertexData(), {
    ...{ positions, normals, uvs, indices },
    matricesIndices: joints,
    matricesWeights: weights,
  }).applyToMesh(star);
  star.skeleton = skeleton;
  return { star, faces, edges, sharpness, links };
}

// Seen from above: rows of knobs on a grainy skin.
function skinMaps(side) {
  return paintMaps(side, side, (u, v, texel) => {
    const [x, z] = [SIZE * (u - 0.5), SIZE * (v - 0.5)];
    const [radius, angle] = [
      Math.hypot(x, z),
      Math.atan2(z, x),
    ];
    const fold = angle - TURN * Math.round(angle / TURN);
    const along = radius * Math.cos(fold);
    const across = Math.abs(radius * Math.sin(fold));
    const taper = 1 - 0.3 * along;
    const row = (spacing, offset, width) => {
      const gap = along - spacing * Math.round(along / spacing);
      const apart = Math.hypot(gap, across - offset);
      return smoothstep(width * taper, 0, apart);
    };
    const knob = Math.max(
      row(0.26, 0, 0.15),
      0.55 * row(0.13, 0.33 - 0.135 * along, 0.075),
    );
    const grain = tilingNoise(u, v, 128);
    texel.height = 0.1 + 0.85 * knob * taper + 0.04 * grain;
    texel.coat([0.75, 0.16, 0.02]);
    texel.coat([0.3, 0.015, 0.02], smoothstep(0.26, 0, across));
    texel.brighten(1 + 0.35 * grain);
    texel.coat([0.95, 0.75, 0.45], smoothstep(0.15, 0.5, knob));
    texel.roughness = 0.55 - 0.25 * knob;
  });
}
