import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const tileSize = 10;
const maps = await kit.terrainMaps(1024);
const shape = { radius: 18, patchSize: 1, tileSize };
const land = kit.createGround('Terrain', shape, scene);
land.material = kit.createMaterial('Mountains', maps, tileSize);

// settings() gives the panel's settings, with yours on top.
await TessellatedMesh.create(
  land,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
  framing: {
    target: [0, 0.55, 0],
    alpha: -1.35,
    beta: 1.38,
    radius: 7.2,
    fov: 0.62,
    fitsWidth: false,
    minRadius: 4,
    maxRadius: 10,
    maxBeta: 1.42,
  },
  look: kit.looks.mountains,
});
