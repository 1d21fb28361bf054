import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

// Two triangles, with three tiles of the maps each way.
const size = { width: 30, height: 30 };
const land = MeshBuilder.CreateGround('Range', size, scene);
land.setVerticesData('uv', [-1, 2, 2, 2, -1, -1, 2, -1]);
const maps = await kit.terrainMaps(1024);
land.material = kit.createMaterial('Mountains', maps, 10);

// Drop a height image on the page to fly over your own.
await TessellatedMesh.create(
  land,
  settings({ displacement: { map: maps.heights } }),
);

// It ends when you take hold of the camera.
const flight = new kit.Flight(land, {
  from: [3, 11, -12],
  to: [1.2, 0.03, -3.4],
  target: [0, 0.45, 0],
  seconds: 16,
});
onFrame((seconds) => flight.advance(seconds));

kit.setStage({
  framing: { ...flight.framing, fov: 0.8 },
  look: { ...kit.looks.mountains, haze: { start: 5, end: 26 } },
});
