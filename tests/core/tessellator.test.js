import { jest } from '@jest/globals';
import { Tessellator } from '../../src/core/index.ts';
import { onBoth, submit, useDevice } from '../support/gpu.js';
import {
  cube,
  lookAt,
  mapOf,
  openEdges,
  plane,
  randomMap,
  torus,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice({ requiredFeatures: ['timestamp-query'] });
const fixed = (factor) => ({ density: { mode: 'fixed', factor } });
const view = lookAt([0, 1, 3], [0, 0, 0]);
afterEach(() => jest.restoreAllMocks());

async function using(mesh, settings, action) {
  const tessellator = await Tessellator.create(context.device, mesh, settings);
  await action(tessellator, (frameView) => submit(context.device, tessellator, frameView));
  tessellator.dispose();
}

test('statistics describe the last run', () =>
  using(plane(2), { density: { mode: 'fixed', factor: 4, inside: 6 } }, async (tessellator, run) => {
    const stats = await run();
    expect(stats).toMatchObject({
      triangles: 8 * (2 * 19 + 12 - 2),
      vertices: 9 + 16 * 3 + 8 * 19,
      patches: { total: 8, visible: 8, culled: 0 },
      factors: { min: 4, max: 6, histogram: [0, 0, 0, 8, 0, 0, 0] },
      budget: { triangles: 4e6, loweredByDevice: false, factorScale: 1, growing: false },
    });
    expect(stats.gpuMilliseconds).toBeGreaterThan(0);

    tessellator.update({ cull: 'drop' });
    expect(await run(lookAt([0, 1, 3], [0, 9, 0]))).toMatchObject({
      triangles: 0,
      vertices: 0,
      patches: { visible: 0, culled: 8 },
    });
    expect(triangleCount(await tessellator.read())).toBe(0);
  }));

test('update replaces top-level keys, removes undefined ones, and changes nothing if it throws', () =>
  using(
    plane(1),
    { ...fixed(2), displacement: { map: mapOf(1, 1, () => 1), scale: 3 } },
    async (tessellator, run) => {
      const heights = async () =>
        new Set(tuples((await run().then(() => tessellator.read())).positions).map(([, y]) => y));
      tessellator.update(fixed(4));
      expect(() => tessellator.update({ ...fixed(0), displacement: undefined })).toThrow('density.factor');
      expect(await heights()).toEqual(new Set([3]));
      expect(tessellator.bounds().max[1]).toBe(3);
      tessellator.update({ displacement: undefined });
      expect(await heights()).toEqual(new Set([0]));
      expect((await run()).triangles).toBe(48);
    },
  ));

test('buffers start small, and grow without a hole in between', () =>
  using(torus(12, 8), { density: { mode: 'edge', pixels: 4 } }, async (tessellator, run) => {
    const first = await run(view);
    const { version } = tessellator.output;
    expect(first.budget.growing).toBe(true);
    expect(openEdges(await tessellator.read())).toBe(0);
    const second = await run(view);
    expect(second.budget).toMatchObject({ growing: false, factorScale: 1 });
    expect(second.triangles).toBeGreaterThan(2 * first.triangles);
    expect(tessellator.output.version).not.toBe(version);
  }));

test('buffers grow even if the caller never asks for statistics', () =>
  using(torus(12, 8), { density: { mode: 'edge', pixels: 4 } }, async (tessellator) => {
    const before = tessellator.output.triangleCapacity;
    for (let frame = 0; frame < 4; frame++) {
      const encoder = context.device.createCommandEncoder();
      tessellator.encode(encoder, view);
      context.device.queue.submit([encoder.finish()]);
      await context.device.queue.onSubmittedWorkDone();
    }
    expect(tessellator.output.triangleCapacity).toBeGreaterThan(2 * before);
  }));

test('a steady frame creates nothing, and a mode switch compiles and uploads nothing', () =>
  using(
    cube(),
    { ...fixed(8), displacement: { map: randomMap(8, 8), scale: 0.1 } },
    async (tessellator, run) => {
      const spies = (names) => names.map((name) => jest.spyOn(context.device, name));
      const compiles = spies([
        'createShaderModule',
        'createComputePipeline',
        'createComputePipelineAsync',
        'createTexture',
      ]);
      tessellator.update({
        density: { mode: 'edge', pixels: 50 },
        smoothing: { method: 'pn', strength: 1 },
        cull: 'coarsen',
      });
      await run(view);
      await run(view);
      const creations = spies(['createBuffer', 'createBindGroup', 'createSampler']);
      for (const z of [3, 3.1, 3.2]) await run(lookAt([0, 1, z], [0, 0, 0]));
      for (const spy of [...compiles, ...creations]) expect(spy).not.toHaveBeenCalled();
    },
  ));

test('a budget beyond the device is lowered to what it holds', () =>
  using(plane(1), { ...fixed(2), maxTriangles: 1e9 }, async (_, run) => {
    expect((await run()).budget).toMatchObject({ triangles: 2 ** 23, loweredByDevice: true });
  }));

test('misuse gets a message', () =>
  using(plane(1), fixed(2), async (tessellator) => {
    await expect(tessellator.stats()).rejects.toThrow('Call encode()');
    const map = { width: 9000, height: 1, data: new Float32Array(9000) };
    expect(() => tessellator.update({ displacement: { map, scale: 1 } })).toThrow(
      "Scale it down to this device's 8192",
    );
    tessellator.dispose();
    expect(() => tessellator.update({})).toThrow('disposed');
  }));

describe.each(onBoth(context))('bad input on the %s', (_, run) => {
  const mesh = plane(1);
  const map = randomMap(2, 2);
  test.each(
    [
      [
        /mesh\.positions\[4\] is NaN\. Use a finite/,
        { ...mesh, positions: mesh.positions.with(4, NaN) },
        fixed(2),
      ],
      [/mesh\.uvs has 2 numbers\. Pass 8/, { ...mesh, uvs: new Float32Array(2) }, fixed(2)],
      [/mesh\.indices\[1\] is 4.*Use 0 to 3/, { ...mesh, indices: mesh.indices.with(1, 4) }, fixed(2)],
      [/displacment is not a setting/, mesh, { ...fixed(2), displacment: { map, scale: 1 } }],
      [
        /displacement\.prefiltered is not a/,
        mesh,
        { ...fixed(2), displacement: { map, scale: 1, prefiltered: true } },
      ],
      [
        /prefilter is "false"\. Use one of true/,
        mesh,
        { ...fixed(2), displacement: { map, scale: 1, prefilter: 'false' } },
      ],
      [/density\.insde is not a setting/, mesh, { density: { mode: 'fixed', factor: 2, insde: 3 } }],
      [/density\.inside has 3 numbers/, mesh, { density: { mode: 'fixed', factor: 2, inside: [1, 2, 3] } }],
      [/isolines\.lean is 1\. Pass 3/, mesh, { ...fixed(2), isolines: { detail: 2, lean: 1 } }],
      [/mesh\.frontFace is "CW"/, { ...mesh, frontFace: 'CW' }, fixed(2)],
      [/mesh\.positions has 0 numbers/, { positions: new Float32Array(0) }, fixed(2)],
      [
        /view\.view is missing, and edge density needs it\. Pass/,
        mesh,
        { density: { mode: 'edge', pixels: 8 } },
      ],
      [/view\.view is missing, and culling/, mesh, { ...fixed(2), cull: 'drop' }],
      [
        /view\.viewportHeight is undefined/,
        mesh,
        { density: { mode: 'edge', pixels: 8 } },
        { ...view, viewportHeight: undefined },
      ],
      [/view\.world\[0\] is NaN/, mesh, fixed(2), { world: new Array(16).fill(NaN) }],
      [/density\.factor is NaN\. Use a number from 1/, mesh, fixed(NaN)],
      [/density\.mode is "fine"\. Use one of/, mesh, { density: { mode: 'fine' } }],
      [
        /density\.maxDistance is 1\. Make it greater/,
        mesh,
        { density: { mode: 'distance', factor: 2, minDistance: 1, maxDistance: 1 } },
        view,
      ],
      [/partitioning is "odd"/, mesh, { ...fixed(2), partitioning: 'odd' }],
      [
        /smoothing\.strength is 2\. Use a number from 0 to 1/,
        mesh,
        { ...fixed(2), smoothing: { method: 'phong', strength: 2 } },
      ],
      [/displacement\.scale is undefined/, mesh, { ...fixed(2), displacement: { map } }],
      [
        /displacement\.map\.data\[3\] is Infinity/,
        mesh,
        { ...fixed(2), displacement: { map: { ...map, data: map.data.with(3, Infinity) }, scale: 1 } },
      ],
      [
        /maxTriangles is 1, but the mesh already has 2 triangles\. Raise/,
        mesh,
        { ...fixed(2), maxTriangles: 1 },
      ],
    ].map(([message, ...input]) => ({ message, input })),
  )('$message', ({ message, input }) => expect(run(...input)).rejects.toThrow(message));
});
