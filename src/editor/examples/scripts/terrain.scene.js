import { TessellatedMesh } from 'babylon-tessellation';
import {
  createGround,
  createMaterial,
  looks,
  scene,
  setStage,
  settings,
  terrainMaps,
} from 'playground';

const tileSize = 10;
const maps = await terrainMaps(1024);
const shape = { radius: 18, patchSize: 1, tileSize };
const land = createGround('Terrain', shape, scene);
land.material = createMaterial('Mountains', maps, tileSize);

// settings() are the panel's, but for what you pass it.
await TessellatedMesh.create(
  land,
  settings({ displacement: { map: maps.heights } }),
);

setStage({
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
  look: looks.mountains,
});
