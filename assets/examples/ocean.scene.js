import { PBRMaterial } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const shape = {
  radius: 24,
  patchSize: 1.5,
  tileSize: 8,
  curvature: 1 / 110,
};
const sea = kit.createGround('Sea', shape, scene);
const water = new PBRMaterial('Water', scene);
water.metallic = 0;
sea.material = water;

// Light comes through the crests, and foam tops the highest.
kit.colorByHeight(
  water,
  { center: [0, -110, 0], radius: 110 },
  [
    {
      height: -0.3,
      color: [0.002, 0.02, 0.05],
      roughness: 0.16,
    },
    {
      height: 0.1,
      color: [0.004, 0.07, 0.11],
      roughness: 0.16,
    },
    { height: 0.42, color: [0.02, 0.24, 0.24], roughness: 0.2 },
    { height: 0.62, color: [0.7, 0.8, 0.8], roughness: 0.7 },
  ],
);

// There is no height map: the waves are in the Shader tab.
await TessellatedMesh.create(sea, settings());

kit.setStage({
  framing: {
    target: [0, 0.3, 0],
    alpha: -1.4,
    beta: 1.33,
    radius: 7.5,
    fov: 0.65,
    fitsWidth: false,
    minRadius: 4,
    maxRadius: 11,
    maxBeta: 1.42,
  },
  look: kit.looks.sea,
});
