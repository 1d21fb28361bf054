import { TessellatedMesh } from 'babylon-tessellation';
import {
  ATLAS_WIDTH,
  createBall,
  createMaterial,
  quality,
  rockMaps,
  scene,
  setStage,
  settings,
} from 'playground';

const maps = await rockMaps(quality === 'high' ? 512 : 384);
const ball = createBall('Rock ball', { segments: 8 }, scene);
ball.material = createMaterial('Rock', maps, ATLAS_WIDTH);

// settings() are the panel's, but for what you pass it.
await TessellatedMesh.create(
  ball,
  settings({ displacement: { map: maps.heights } }),
);

setStage({
  bounds: {
    min: [-1.15, -1.04, -1.15],
    max: [1.15, 1.15, 1.15],
  },
  framing: {
    target: [0.1, -0.05, 0],
    radius: 4.5,
    minRadius: 1.6,
  },
});
