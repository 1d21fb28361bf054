import { refuse } from '../checks.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { divisionTable } from '../pattern/divisions.ts';
import { LEVEL_COUNT } from '../pattern/factors.ts';
import { TRACK_CELLS } from '../settings/resolve.ts';
import { BUFFER, DRAW_BYTES, WORKGROUP_SIZE } from './flags.ts';
import { NODE_BYTES, nodeSlots, PROGRESS_BYTES } from './node-table.ts';
import { structs } from './shaders/frame.wgsl';
import { shared } from './shared.ts';
import { StructLayout } from './struct-layout.ts';

export const frameLayout = new StructLayout(structs.Frame);
export const totalsLayout = new StructLayout(structs.Totals);
export const reportLayout = new StructLayout(structs.Report);
export const countersLayout = new StructLayout(structs.Counters);

// A binding must hold at least one element of its array, and none is larger than this.
const LEAST_BYTES = 80;
export const PLAN_BYTES = 32;
/** The most that a piece takes in one buffer. */
export const PARENT_BYTES = 80;

export const countGroups = ({ groupStarts }: PreparedMesh): number =>
  groupStarts ? groupStarts.length - 1 : 1;

/** The most bytes that one buffer can hold for the passes. Beyond 2 GiB, sums of sizes could overflow. */
export const bufferLimit = ({ limits }: GPUDevice): number =>
  Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31);

/** Writes nothing where there is nothing to write, which would crash Deno. */
export function writeBuffer(device: GPUDevice, buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
  if (data.byteLength > 0) device.queue.writeBuffer(buffer, offset, data as ArrayBufferView<ArrayBuffer>);
}

export function createStorage(
  device: GPUDevice,
  label: string,
  contents: number | ArrayBufferView,
  usage = 0,
): GPUBuffer {
  const size = Math.max(typeof contents === 'number' ? contents : contents.byteLength, LEAST_BYTES);
  const buffer = device.createBuffer({
    label,
    size,
    usage: usage | BUFFER.storage | BUFFER.copySource | BUFFER.copyTarget,
  });
  if (typeof contents !== 'number') writeBuffer(device, buffer, contents);
  return buffer;
}

export const leaseTables = shared((device, tables: Uint32Array) =>
  createStorage(device, 'pattern tables', tables),
);

function checkBytes(device: GPUDevice, bytes: number): void {
  if (bytes <= bufferLimit(device)) return;
  const problem = `needs a buffer of ${bytes} bytes, and this device allows ${bufferLimit(device)}`;
  refuse('mesh', problem, 'Split the mesh, or request a device with higher limits');
}

/** Refuses a mesh with too many triangles before any work is spent on it. */
export const checkPatchesFit = (device: GPUDevice, patchCount: number): void =>
  checkBytes(device, PLAN_BYTES * patchCount);

/** The same, for the arrays of a prepared mesh. */
export function checkMeshFits(device: GPUDevice, mesh: PreparedMesh): void {
  const { creases, extras, deformation } = mesh;
  checkBytes(device, 4 * controlFloats(mesh));
  checkBytes(device, (deformation ? 2 : 1) * extras.values.byteLength);
  for (const array of [creases, extras.custom.values, deformation?.influences, deformation?.morphs])
    checkBytes(device, array?.byteLength ?? 0);
}

/** In vectors of four floats. */
export const poseSize = ({ deformation }: PreparedMesh): number =>
  deformation ? 4 * deformation.jointBounds.length + Math.ceil(deformation.morphReach.length / 4) : 0;

/** The posed values, and behind them those at rest. */
export function twice(values: Float32Array): Float32Array {
  const both = new Float32Array(2 * values.length);
  for (const at of [0, values.length]) both.set(values, at);
  return both;
}

export const controlFloats = ({ controls, deformation, subdivision }: PreparedMesh): number =>
  (deformation ? 2 : 1) * controls.length + (subdivision?.words.length ?? 0);

/** The controls, twice where they are posed, and then a cage's words. */
export function controlsOf(mesh: PreparedMesh): Float32Array {
  const { controls, deformation, subdivision } = mesh;
  if (!subdivision) return deformation ? twice(controls) : controls;
  const all = new Float32Array(controlFloats(mesh));
  for (const at of deformation ? [0, controls.length] : [0]) all.set(controls, at);
  all.set(subdivision.words, all.length - subdivision.words.length);
  return all;
}

/** The bytes of the buffers in which the passes work on patches, or on room for this many pieces. */
export function workBytes(patchCount: number, pieces: number, isBisected: boolean): Record<string, number> {
  const count = Math.max(patchCount, pieces);
  const blocks = Math.ceil(count / WORKGROUP_SIZE);
  return {
    requests: 16 * count,
    resolvedFactors: 16 * count,
    plans: PLAN_BYTES * count,
    starts: 4 * SITES_PER_PATCH * count,
    chunks: 8 * (count + 1),
    blockSums: 8 * LEVEL_COUNT * blocks,
    groupSums: 8 * LEVEL_COUNT * Math.ceil(blocks / WORKGROUP_SIZE),
    pieces: 16 * pieces,
    marks: 16 * pieces,
    pieceOwners: 4 * SITES_PER_PATCH * pieces,
    pieceSources: 4 * SITES_PER_PATCH * pieces,
    parents: isBisected ? 0 : PARENT_BYTES * pieces,
    nodes: isBisected ? NODE_BYTES * nodeSlots(patchCount, pieces) : 0,
    searchProgress: isBisected ? PROGRESS_BYTES : 0,
    blockChildren: 4 * blocks,
  };
}

/** Buffers that are filled already. The mesh's next pipeline takes them. */
export const uploadedAhead = new WeakMap<
  PreparedMesh,
  { device: GPUDevice; buffers: Record<string, GPUBuffer> }
>();

/** The buffers whose size depends on the mesh alone, by their names in WGSL. */
export function createMeshBuffers(
  device: GPUDevice,
  mesh: PreparedMesh,
  create = createStorage,
): Record<string, GPUBuffer> {
  const ahead = uploadedAhead.get(mesh);
  uploadedAhead.delete(mesh);
  if (ahead?.device === device) return ahead.buffers;
  const { patches, creases, sources, owners, seams, deformation } = mesh;
  const none = new Float32Array(0);
  checkMeshFits(device, mesh);
  const contents = {
    patches,
    creases,
    inputSources: sources,
    inputOwners: owners,
    seams,
    controls: controlsOf(mesh),
    controlExtras: deformation ? twice(mesh.extras.values) : mesh.extras.values,
    controlCustom: mesh.extras.custom.values,
    influences: deformation?.influences ?? none,
    morphs: deformation?.morphs ?? none,
    divisions: divisionTable,
    givenFactors: 0,
    roots: 0,
    pose: 16 * poseSize(mesh),
    groupStarts: mesh.groupStarts ?? 0,
    counters: countersLayout.byteLength,
  };
  return {
    ...Object.fromEntries(
      Object.entries(contents).map(([name, value]) => [name, create(device, name, value)]),
    ),
    groupDraws: createStorage(device, 'group draws', DRAW_BYTES * countGroups(mesh), BUFFER.indirect),
    tracks: createStorage(device, 'tracks', 4 * TRACK_CELLS ** 2, BUFFER.uniform),
    frame: createStorage(device, 'frame', frameLayout.byteLength, BUFFER.uniform),
    totals: createStorage(device, 'totals', totalsLayout.byteLength, BUFFER.uniform | BUFFER.indirect),
  };
}
