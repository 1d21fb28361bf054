import { TessellatedMesh } from 'babylon-tessellation';
import { kit, scene, settings } from 'playground';

const tubeRadius = 0.21;
const maps = await kit.scaleMaps(kit.highQuality ? 1024 : 512);
const shape = { segments: 21, sides: 5, tubeRadius };
const knot = kit.createKnot('Knot', shape, scene);
const girth = 2 * Math.PI * tubeRadius;
knot.material = kit.createMaterial('Scales', maps, girth);

// settings() gives the panel's settings, with yours on top.
await TessellatedMesh.create(
  knot,
  settings({ displacement: { map: maps.heights } }),
);

kit.setStage({
  bounds: { min: [-1.35, -1.1, -0.7], max: [1.35, 1.4, 0.7] },
  framing: {
    target: [0.05, 0.08, 0],
    alpha: -1.5,
    beta: 1.42,
    radius: 5.2,
    minRadius: 1.6,
  },
});
