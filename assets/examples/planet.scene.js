import { PBRMaterial } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const planet = kit.createBall('Planet', { segments: 6 }, scene);
const land = new PBRMaterial('Land and sea', scene);
land.metallic = 0;
planet.material = land;

kit.colorByHeight(land, { center: [0, 0, 0], radius: 1 }, [
  { height: 0.001, color: [0.005, 0.05, 0.2], roughness: 0.35 },
  { height: 0.005, color: [0.02, 0.28, 0.36], roughness: 0.35 },
  { height: 0.007, color: [0.55, 0.45, 0.22], roughness: 1 },
  { height: 0.016, color: [0.06, 0.18, 0.03], roughness: 1 },
  { height: 0.045, color: [0.08, 0.11, 0.03], roughness: 1 },
  { height: 0.07, color: [0.2, 0.14, 0.09], roughness: 1 },
  { height: 0.1, color: [0.85, 0.87, 0.9], roughness: 0.6 },
]);

// There is no height map: the land is in the Shader tab.
await TessellatedMesh.create(planet, settings());

kit.setStage({
  framing: {
    target: [0, 0, 0],
    alpha: -1.2,
    beta: 1.3,
    radius: 4.8,
    minRadius: 1.35,
    maxBeta: Math.PI,
  },
  look: kit.looks.space,
});
