import { TessellatedMesh } from 'babylon-tessellation';
import {
  createKnot,
  createMaterial,
  quality,
  scaleMaps,
  scene,
  setStage,
  settings,
} from 'playground';

const tubeRadius = 0.21;
const maps = await scaleMaps(quality === 'high' ? 1024 : 512);
const shape = { segments: 21, sides: 5, tubeRadius };
const knot = createKnot('Knot', shape, scene);
const girth = 2 * Math.PI * tubeRadius;
knot.material = createMaterial('Scales', maps, girth);

// settings() are the panel's, but for what you pass it.
await TessellatedMesh.create(
  knot,
  settings({ displacement: { map: maps.heights } }),
);

setStage({
  bounds: { min: [-1.35, -1.1, -0.7], max: [1.35, 1.4, 0.7] },
  framing: {
    target: [0.05, 0.08, 0],
    alpha: -1.5,
    beta: 1.42,
    radius: 5.2,
    minRadius: 1.6,
  },
});
