// A program written against version 0.1.0. It is only compiled, and must go on compiling as it stands.
import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { InspectorOptions } from '@babylonjs/inspector';
import { babylon, core, inspector } from './entries.ts';

declare const device: GPUDevice;
declare const source: Mesh;
declare const node: TransformNode;
declare const camera: Camera;
declare const material: Material;
declare const texture: GPUTexture;
declare const floats: Float32Array;
declare const matrix: number[];
declare function use<Type>(...values: Type[]): void;

const scene = source.getScene();
const map: core.HeightMap = { width: 1, height: 1, data: floats };
const colors: core.ColorMap = map;
const program: core.HookProgram = await core.compileHooks(device, '');

const densities: core.Density[] = [
  { mode: 'none' },
  { mode: 'fixed', factor: 2 },
  { mode: 'fixed', factor: 2, inside: 3 },
  { mode: 'fixed', factor: 2, inside: [3, 4] },
  { mode: 'distance', factor: 2, minDistance: 1, maxDistance: 2 },
  { mode: 'edge', pixels: 8 },
  { mode: 'edge', pixels: 8, ignoreLens: true },
  { mode: 'adaptive', errorPixels: 1 },
  { mode: 'local', factor: 2, center: [0, 0, 0], innerRadius: 1, outerRadius: 2 },
  { mode: 'local', factor: 2, center: [0, 0, 0], innerRadius: 1, outerRadius: 2, keepTracks: true },
  { mode: 'perPatch', factors: floats },
];
const displacement: core.Displacement = {
  map,
  scale: 1,
  midLevel: 0.5,
  wrap: 'clamp',
  prefilter: true,
  normals: 'base',
  tiling: [2, 2],
  rotation: 1,
  offset: [0, 0],
  mapping: 'triplanar',
  units: 'world',
  vectors: 'tangent',
  mask: map,
  flatBelow: 0,
};
const least: core.Settings = { density: densities[0] };
const settings: core.Settings = {
  density: densities[1],
  restDensity: true,
  partitioning: 'pow2',
  smoothing: { method: 'pn', strength: 1 },
  displacement,
  hooks: { program, parameters: { size: 1 } },
  stamp: { map: texture, min: [0, 0], max: [1, 1], height: 1, normals: 'base' },
  poke: { length: 1 },
  isolines: { detail: 2, length: 1, lean: [0, 0, 0], variation: 1 },
  cull: 'drop',
  maxFactor: 64,
  maxTriangles: 1000,
};
use<Partial<core.Settings>>(
  { displacement: { map, scale: 1 }, hooks: { program }, isolines: { detail: 1 } },
  { stamp: { map: colors, min: [0, 0], max: [1, 1], height: 1 } },
);

const mesh: core.MeshData = {
  positions: floats,
  normals: floats,
  frontFace: 'cw',
  uvs: floats,
  indices: new Uint16Array(),
  faceSizes: [3, 4],
  colors: floats,
  tangents: floats,
  uvs2: floats,
  groupSizes: [2],
  skin: { joints: [0], weights: floats },
  morphs: [{ positions: floats }, { positions: floats, normals: floats }],
};
const view: core.View = {
  world: matrix,
  view: floats,
  projection: matrix,
  viewportHeight: 720,
  time: 0,
  pose: { joints: matrix, morphWeights: floats },
  instances: 1,
};

// The core.
const result = await core.tessellate(device, mesh, settings, view);
use<core.Result>(result, await core.tessellate(device, { positions: floats }, least));
use<core.Result>(core.tessellateOnCpu(mesh, settings, view), core.tessellateOnCpu(result, least));
use<core.MeshData>({ positions: floats, indices: new Uint32Array(), faceSizes: 4 });
use<Float32Array>(result.positions, result.normals, result.uvs);
use<Float32Array | undefined>(result.colors, result.tangents, result.uvs2);
use<Uint32Array>(result.indices, result.lines!);

const tessellator: core.Tessellator = await core.Tessellator.create(device, mesh, settings);
tessellator.update({ density: densities[2], smoothing: undefined });
tessellator.encode(device.createCommandEncoder());
tessellator.encode(device.createCommandEncoder(), view);
use<core.Settings>(tessellator.settings);
use<core.Bounds>(tessellator.bounds(), tessellator.bounds({ world: matrix, pose: {} }));
use<[number, number, number]>(tessellator.bounds().min, tessellator.bounds().max);
use<Promise<core.Result>>(tessellator.read());
tessellator.dispose();

const { output } = tessellator;
use<GPUBuffer>(output.vertexBuffer, output.indexBuffer, output.indirectBuffer, output.groupBuffer);
use<number>(output.groupCount, output.vertexCapacity, output.triangleCapacity, output.version);
use<GPUVertexBufferLayout>({
  arrayStride: output.layout.arrayStride,
  attributes: [
    { ...output.layout.attributes.position, shaderLocation: 0 },
    { ...output.extras!.attributes.color!, shaderLocation: 1 },
  ],
});

const { triangles, vertices, groupSizes, patches, factors, budget, memory } = await tessellator.stats();
use<number>(triangles, vertices, ...groupSizes, patches.total, patches.visible, patches.culled);
use<number>(factors.min, factors.max, ...factors.histogram, budget.triangles, budget.demand);
use<number>(budget.factorScale, memory.bufferBytes, memory.mapBytes, memory.triangleCapacity);
use<boolean>(budget.growing, budget.loweredByDevice, program.usesTime);
use<{ name: string; default: number; range?: [number, number] }[]>(program.parameters);
use<Error>(new core.HookError([{ line: 1, column: 1, message: program.source }]));
use<core.HookProblem[]>(new babylon.HookError([]).problems);

// Babylon.
const { TessellatedMesh, Trail, TriangleBudget } = babylon;
const surface: babylon.TessellatedMesh = await TessellatedMesh.create(source, settings);
await TessellatedMesh.create(source, least, { quads: true });
await TessellatedMesh.create(source, least, { quads: [0, 2] });
use<babylon.TessellatedMesh[]>(await TessellatedMesh.createAll(node, settings));
await TessellatedMesh.createAll(node, (each) => (each === source ? least : undefined), { quads: true });
surface.update({ hooks: { program: await babylon.compileHooks(scene, '') }, displacement: undefined });
surface.update(surface.settings);
surface.densityCamera = camera;
surface.densityCenter = node;
surface.hookTime = 1;
surface.freezeCamera = surface.isSettled;
surface.debugView = 'wireframe';
surface.budget = new TriangleBudget(1000);
surface.budget.maxTriangles *= 2;
surface.budget = undefined;
surface.onStatisticsObservable.add((stats) => use<babylon.Stats | undefined>(stats, surface.statistics));
use<Mesh>(surface, surface.sourceMesh, surface.clone(), surface.clone('copy', node));
use<Promise<Mesh>>(surface.bake(), surface.bake('baked'));
use<Promise<babylon.Result>>(surface.read());
surface.dispose();

const trail: babylon.Trail = await Trail.create(scene, { size: 1, depth: 1 });
surface.trail = await Trail.create(scene, { size: 1, depth: 1, resolution: 64 });
trail.center = [0, 0];
trail.center = node;
trail.refillSeconds = 1;
const mover: babylon.Mover = trail.addMover(node, 1);
mover.radius = mover.pressure = 1;
mover.remove();
trail.print(colors, node.position, 1);
trail.print(colors, node.position, 1, Math.PI);
trail.shade(material);
trail.flush();
trail.clear();
trail.dispose();

babylon.setParallax(source, { method: 'simple', displacement });
babylon.setParallax(source, { method: 'occlusion', layers: 8, displacement: { map, scale: 1 } });
babylon.setParallax(source, undefined);

use<Partial<InspectorOptions>>({
  serviceDefinitions: [inspector.tessellationPaneService, inspector.tessellationSectionsService],
});
