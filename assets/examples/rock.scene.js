import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const maps = await kit.rockMaps(kit.highQuality ? 512 : 384);
const ball = kit.createBall(
  'Rock ball',
  { segments: 8 },
  scene,
);
ball.material = kit.createMaterial(
  'Rock',
  maps,
  kit.ATLAS_WIDTH,
);

// settings() gives the panel's settings, with yours on top.
await TessellatedMesh.create(
  ball,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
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
