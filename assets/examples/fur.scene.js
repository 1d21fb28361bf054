import { MeshBuilder, PBRMaterial } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const shape = { subdivisions: 16, flat: false };
const skin = MeshBuilder.CreateIcoSphere('Skin', shape, scene);
skin.material = new PBRMaterial('Coat', scene);
skin.material.metallic = 0;
skin.material.metallicF0Factor = 0;

// Each hair takes the colour of the skin at its root.
const points = skin.getVerticesData('position');
const colors = [];
for (let i = 0; i < points.length; i += 3) {
  const [x, y, z] = points.slice(i, i + 3);
  const bend = kit.solidNoise(x, y, z, 2);
  const stripe = Math.sin(11 * x + 4 * bend) > 0.55;
  const pale = Math.min(Math.max(-2 * y, 0), 1);
  const coat = [0.7, 0.2 + 0.4 * pale, 0.025 + 0.45 * pale];
  colors.push(...(stripe ? [0.02, 0.012, 0.01] : coat), 1);
}
skin.setVerticesData('color', colors);

// A tessellated mesh hides its source, so the fur needs a copy.
const isolines = {
  detail: 3,
  length: 0.22,
  lean: [0.1, -0.6, 0],
  variation: 0.4,
};
await TessellatedMesh.create(
  skin.clone('Fur'),
  settings({ isolines }),
);

kit.setStage({
  bounds: { min: [-1.2, -1.25, -1.2], max: [1.2, 1.2, 1.2] },
  framing: { radius: 5.6 },
});
