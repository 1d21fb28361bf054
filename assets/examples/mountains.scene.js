import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

// Two triangles, with five tiles of the maps each way.
const size = { width: 50, height: 50 };
const land = MeshBuilder.CreateGround('Range', size, scene);
land.setVerticesData('uv', [-2, 3, 3, 3, -2, -2, 3, -2]);
const maps = await kit.terrainMaps(1024);
land.material = kit.createMaterial('Mountains', maps, 10);

// Drop a tiling height image to fly over your own.
await TessellatedMesh.create(
  land,
  settings({ displacement: { map: maps.heights } }),
);

// It ends when you take hold of the camera.
const flight = new kit.Flight(land, {
  from: [2.5, 7, -9.5],
  to: [1.2, 0.03, -3.4],
  target: [0, 0.45, 0],
  seconds: 16,
});
onFrame((seconds) => flight.advance(seconds));

kit.setStage({
  framing: { ...flight.framing, fov: 0.8 },
  look: {
    ...kit.looks.mountains,
    haze: { start: 10, end: 30 },
  },
});
