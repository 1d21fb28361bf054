import { Color3, PBRMaterial } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const ball = kit.createBall('Clay', { segments: 8 }, scene);
ball.material = new PBRMaterial('Clay', scene);
ball.material.albedoColor = new Color3(0.42, 0.17, 0.09);
ball.material.metallic = 0;
ball.material.roughness = 0.55;

// The lump as it starts. Your strokes are a layer on top.
const [width, height] = [384, 256];
const data = new Float32Array(width * height).map((_, i) => {
  const u = ((i % width) + 0.5) / width;
  const v = (Math.floor(i / width) + 0.5) / height;
  const point = kit.atlasDirection(u, v);
  const lumps = kit.solidNoise(...point, 1.2);
  const dents = Math.abs(kit.solidNoise(...point, 3.5));
  return 0.5 + 0.4 * lumps - 0.12 * dents;
});

// settings() gives the panel's settings, with yours on top.
await TessellatedMesh.create(
  ball,
  settings({ displacement: { map: { width, height, data } } }),
);

kit.setStage({
  bounds: { min: [-1.5, -1.1, -1.5], max: [1.5, 1.5, 1.5] },
  framing: { target: [0, 0, 0], radius: 4.8, minRadius: 1.6 },
});
