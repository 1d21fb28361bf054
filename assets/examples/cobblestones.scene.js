import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const tileSize = 2.4;
const maps = await kit.cobblestoneMaps(1024);
const shape = {
  radius: 7.5,
  patchSize: 0.5,
  tileSize,
  curvature: 1 / 32,
};
const street = kit.createGround('Street', shape, scene);
street.material = kit.createMaterial(
  'Cobblestones',
  maps,
  tileSize,
);

// settings() gives the panel's settings, with yours on top.
// Try adding density: { mode: 'fixed', factor: 3 }.
await TessellatedMesh.create(
  street,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
  framing: {
    target: [0, 0, 0.12],
    alpha: -1.2,
    beta: 1.3,
    radius: 2.1,
    fov: 0.62,
    fitsWidth: false,
    minRadius: 0.6,
    maxRadius: 4,
    maxBeta: 1.5,
  },
  look: kit.looks.evening,
});
