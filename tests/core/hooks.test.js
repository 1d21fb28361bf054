import { readFileSync } from 'node:fs';
import { compileHooks, HookError, tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { length, scale } from '../../src/core/vector.ts';
import { submit, useDevice } from '../support/gpu.js';
import {
  cube,
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  sphere,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice();
const density = { mode: 'fixed', factor: 4 };
const compile = (source) => compileHooks(context.device, source);
const run = async (mesh, source, settings, view) =>
  tessellate(
    context.device,
    mesh,
    { density, ...settings, hooks: { program: await compile(source), ...settings?.hooks } },
    view,
  );

test('a displacement hook gets time, world position and its parameters, and normals follow it', async () => {
  const source = readFileSync('docs/hooks.md', 'utf8').match(/```wgsl([^]*?)```/)[1];
  const program = await compile(source);
  expect(program.parameters).toEqual([
    { name: 'maxDisplacement', default: 0.3 },
    { name: 'amplitude', default: 0.2, range: [0, 0.3] },
  ]);

  const settings = {
    density: { mode: 'fixed', factor: 32 },
    hooks: { program, parameters: { amplitude: 0.1 } },
  };
  const world = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.25, 0, 0, 1];
  const result = await tessellate(context.device, plane(1), settings, { world, time: 0.5 });
  expect(triangleCount(result)).toBe(2 * 384);
  const normals = tuples(result.normals);
  tuples(result.positions).forEach(([x, y], i) => {
    const normal = [-0.4 * Math.cos(4 * x + 1.5), 1, 0];
    expect(Math.abs(y - 0.1 * Math.sin(4 * x + 1.5))).toBeLessThan(1e-4);
    expect(largestDifference(normals[i], scale(normal, 1 / length(normal)))).toBeLessThan(5e-3);
  });
});

test('a hook reads the height map and the camera, and adds to the displacement', async () => {
  const source = `override maxDisplacement = 9;
    fn displace(point: Point) -> vec3f { return vec3f(0, heightAt(point.uv) * cameraPosition.z, 0); }`;
  const displacement = { map: mapOf(1, 1, () => 0.5), scale: 0.2 };
  const result = await run(plane(1), source, { displacement }, lookAt([0, 1, 3], [0, 0, 0]));
  for (const [, y] of tuples(result.positions)) expect(y).toBeCloseTo(0.1 + 1.5, 5);
});

test('factor hooks give the pattern of those factors', async () => {
  const source = `
    fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return factor * distance(a.position, b.position); }
    fn insideFactor(a: Point, b: Point, c: Point, factor: f32) -> f32 { return factor / 2; }`;
  const mesh = { positions: new Float32Array([0, 0, 0, 0, 0, 3, 4, 0, 0]) };
  const partitioning = 'fractional_odd';
  const expected = tessellateOnCpu(mesh, {
    density: { mode: 'perPatch', factors: Float32Array.of(20, 16, 12, 8) },
    partitioning,
  });
  expect(
    largestDifference((await run(mesh, source, { partitioning })).positions, expected.positions),
  ).toBeLessThan(1e-4);
});

test('whatever hooks return, the mesh stays closed, finite, within its budget and within its bounds', async () => {
  const program = await compile(`
    override maxDisplacement = 0.25;
    override kind = 0.0;
    fn wild(seed: f32) -> f32 {
      let zero = time;
      switch (i32(kind)) {
        case 0: { return zero / zero; }
        case 1: { return -5; }
        case 2: { return 1 / zero; }
        case 3: { return 3e38; }
        case 4: { return 60 * fract(9173 * seed) - 10; }
        default: {
          var sum = 0.0;
          while (zero == 0) { for (var i = 0; i > -1; i *= 1) { sum += 1; } }
          return sum;
        }
      }
    }
    fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return wild(a.position.x - 2 * b.position.y); }
    fn insideFactor(a: Point, b: Point, c: Point, factor: f32) -> f32 { return wild(c.uv.x); }
    fn displace(point: Point) -> vec3f { return point.normal * wild(point.uv.x + point.position.z); }`);
  for (const kind of [0, 1, 2, 3, 4, 5]) {
    for (const mesh of [cube(), sphere(5, 3)]) {
      const settings = { density, maxTriangles: 3000, hooks: { program, parameters: { kind } } };
      const result = await tessellate(context.device, mesh, settings);
      expect(openEdges(result)).toBe(0);
      expect(triangleCount(result)).toBeLessThanOrEqual(3000);
      expect(result.positions.every((value) => Math.abs(value) <= 1.25001)).toBe(true);
      expect(result.normals.every(Number.isFinite)).toBe(true);
    }
  }
});

test("a hook's names may be the library's or WGSL's own, and comments hide code", async () => {
  const source = `override maxDisplacement = 1;
    struct Plan { frame: f32, x: f32 }
    const frame = 0.25; const x = 2.;
    fn saturate(value: f32) -> f32 { return 2 * value; }
    /* a /* nested */ override nothing = 1; */ // fn displace() {
    fn displace(point: Point) -> vec3f { let plan = Plan(frame, x); return vec3f(0, saturate(plan.frame) / plan.x, 0 * point.position.x); }`;
  for (const [, y] of tuples((await run(plane(1), source)).positions)) expect(y).toBeCloseTo(0.25, 6);
});

test("a hook's private variables start afresh for each vertex, however many a thread takes", async () => {
  const source = `override maxDisplacement = 1;
    var<private> steps = array(0.125, 1);
    var<private> sum: f32;
    var < private > scale: vec2f = vec2f(1, 2);
    var<private> count = 1;
    fn raise(value: ptr<private, i32>) { *value += 1; }
    fn displace(point: Point) -> vec3f {
      sum += steps[0];
      for (var k = 0; k < 1; scale.y *= 1.5) { k++; }
      raise(&count);
      return vec3f(0, sum * scale.y * f32(count), 0);
    }`;
  const { positions } = await run(plane(1), source, { density: { mode: 'fixed', factor: 64 } });
  expect(tuples(positions).filter(([, y]) => Math.abs(y - 0.75) > 1e-6)).toHaveLength(0);
});

test('a patch that only a hook lifts into view is kept, and a parameter changes without a compilation', async () => {
  const program = await compile(
    'override maxDisplacement = 0.1; fn displace(point: Point) -> vec3f { return vec3f(0, 5, 0); }',
  );
  const tessellator = await Tessellator.create(context.device, plane(1), {
    density,
    cull: 'drop',
    hooks: { program },
  });
  const count = async () =>
    (await submit(context.device, tessellator, lookAt([0, 5, 3], [0, 5, 0]))).triangles;
  expect(await count()).toBe(0);
  tessellator.update({ hooks: { program, parameters: { maxDisplacement: 5 } } });
  expect(await count()).toBe(48);
  expect(() => tessellator.update({ hooks: { program, parameters: { nope: 1 } } })).toThrow(
    'hooks.parameters.nope',
  );
  tessellator.dispose();
});

test.each([
  ['\r\n// note\r\nfn f() -> f32 {\r\n  return  nope;\r\n}', 4, 11, /nope/],
  ['override size = 1;\nfn f() { vertices[0] = 1; }', 2, 10, /vertices/],
  [
    '\n  fn edgeFactor(a: vec3f) -> f32 { return 1; }',
    2,
    3,
    /Declare it as `fn edgeFactor\(a: Point, b: Point, factor: f32\) -> f32`/,
  ],
  ['fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 {\n  return 1;\n', 2, 12, /brace/],
  ['\nfn displace(point: Point) -> vec3f { return vec3f(1); }', 2, 1, /maxDisplacement/],
  ['@group(0) @binding(0) var<storage> mine: f32;', 1, 1, /cannot use `@group`/],
  ['const time = 1;', 1, 1, /provided already/],
  ['override on = true;', 1, 1, /Write a parameter as/],
])('%j is refused at line %d, column %d', async (source, line, column, message) => {
  const error = await compile(source).catch((reason) => reason);
  expect(error).toBeInstanceOf(HookError);
  expect(error.problems[0]).toEqual({ line, column, message: expect.stringMatching(message) });
});
