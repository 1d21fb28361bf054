// Bad values and GPU errors end in a message, and typing slips in a warning.
import { jest } from '@jest/globals';
import { compileHooks, tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { onBoth, submit, useDevice } from '../support/gpu.js';
import { colorMapOf, fixed, mapOf, plane, raised, tuples } from '../support/meshes.js';

const context = useDevice();
const density = fixed(2);
const stampOf = (map) => ({ map, min: [-1, -1], max: [1, 1], height: 0.1 });

describe.each(onBoth(context))('on the %s', (_, run) => {
  const heights = () => mapOf(5, 3, () => 0.5);
  const colors = () => colorMapOf(5, 3, () => [0.5, 0.5, 0.5, 1]);
  const uses = [
    ['displacement.map', heights, (map) => ({ displacement: { map, scale: 2 } })],
    ['displacement.map', colors, (map) => ({ displacement: { map, scale: 2, vectors: 'object' } })],
    ['displacement.mask', heights, (mask) => ({ displacement: { ...raised(1), mask } })],
    ['stamp.map', colors, (map) => ({ stamp: stampOf(map) })],
  ];

  test.each(uses)(
    'a texel of %s without a real value is named, even in a map used before',
    async (...use) => {
      const [field, create, settingsOf] = use;
      const map = create();
      await run(plane(1), { density, ...settingsOf(map) });
      // The last channel of the texel in column 3 of row 2.
      const index = (14 * map.data.length) / 15 - 1;
      for (const value of [-3.4e38, 3.4e38, NaN, Infinity, -Infinity]) {
        map.data[index] = value;
        await expect(run(plane(1), { density, ...settingsOf(map) })).rejects.toThrow(
          `${field}.data[${index}] is ${map.data[index]}, at column 3 of row 2`,
        );
      }
    },
  );

  test('heights that are large but real are kept', async () => {
    const { positions } = await run(plane(1), {
      density,
      displacement: { map: mapOf(1, 1, () => -32_768), scale: 2 },
    });
    expect(new Set(tuples(positions).map(([, y]) => y))).toEqual(new Set([-65_536]));
  });
});

test('an update with a no-data texel is refused, and the surface stays', async () => {
  const tessellator = await Tessellator.create(context.device, plane(1), {
    density,
    displacement: raised(1),
  });
  const displacement = { map: mapOf(1, 1, () => -3.4e38), scale: 2 };
  expect(() => tessellator.update({ displacement })).toThrow('at column 0 of row 0');
  await submit(context.device, tessellator);
  expect((await tessellator.read()).positions[1]).toBe(1);
  tessellator.dispose();
});

describe('at default limits', () => {
  test.each([
    ['a vector map larger than any one buffer', 4100, 4, 'object'],
    ['a height map that is uploaded in two parts', 3000, 1, 'none'],
  ])('%s arrives whole', async (_, side, channels, vectors) => {
    const data = new Float32Array(channels * side * side);
    for (let row = 0; row < side; row++)
      data.fill(row / side, channels * side * row, channels * side * (row + 1));
    const displacement = { map: { width: side, height: side, data }, scale: 1, wrap: 'clamp', vectors };
    const { positions, uvs } = await tessellate(context.device, plane(1), {
      density: fixed(32),
      displacement,
    });
    expect(positions.length).toBeGreaterThan(3000);
    const errors = tuples(positions).map(([, y], i) => Math.abs(y - uvs[2 * i + 1]));
    expect(Math.max(...errors)).toBeLessThan(1.01 / side);
  });

  test('a map wider than a texture can be is refused by name', () =>
    expect(
      tessellate(context.device, plane(1), {
        density,
        displacement: { map: mapOf(8193, 1, () => 0), scale: 1 },
      }),
    ).rejects.toThrow('displacement.map is 8193 by 1'));
});

describe('a GPU error', () => {
  const [SAMPLED, COPY_TARGET] = [0x4, 0x2];
  const texture = (format, usage = SAMPLED) => context.device.createTexture({ size: [4, 4], format, usage });
  const destroyed = () => {
    const map = texture('rgba8unorm');
    map.destroy();
    return map;
  };

  test.each([
    ['was destroyed', destroyed],
    ['holds integers', () => texture('rgba8uint')],
    ['cannot be sampled', () => texture('rgba8unorm', COPY_TARGET)],
  ])('rejects `tessellate` when a stamp’s texture %s', (_, create) =>
    expect(tessellate(context.device, plane(1), { density, stamp: stampOf(create()) })).rejects.toThrow(
      /^The GPU could not tessellate: \S/,
    ),
  );

  test('rejects `read` when the caller’s own submit has failed', async () => {
    const { device } = context;
    const tessellator = await Tessellator.create(device, plane(1), { density, stamp: stampOf(destroyed()) });
    device.pushErrorScope('validation');
    await submit(device, tessellator);
    expect((await device.popErrorScope()).message).toMatch(/destroyed/i);
    await expect(tessellator.read()).rejects.toThrow('The GPU could not run the passes');
    tessellator.dispose();
  });
});

describe('typing slips', () => {
  let warn;
  beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => {})));
  afterEach(() => warn.mockRestore());
  const warnings = () => warn.mock.calls.map(([message]) => message);

  // Each message is given once, so each processor gets a slip of its own.
  describe.each(onBoth(context))('on the %s', (name, run) => {
    const slip = { [`${name}slip`]: 1 };
    const mesh = plane(1);
    const morph = { positions: mesh.positions };
    const skin = { joints: new Uint16Array(16), weights: new Float32Array(16).fill(0.25) };
    test.each(
      [
        ['mesh.', { ...mesh, ...slip }, {}],
        ['mesh.skin.', { ...mesh, skin: { ...skin, ...slip } }, {}],
        ['mesh.morphs[].', { ...mesh, morphs: [{ ...morph, ...slip }] }, {}],
        ['view.', mesh, {}, slip],
        ['view.pose.', { ...mesh, morphs: [morph] }, {}, { pose: slip }],
        ['smoothing.', mesh, { smoothing: { method: 'pn', strength: 1, ...slip } }],
        ['poke.', mesh, { poke: { length: 0, ...slip } }],
      ].map(([path, ...input]) => ({ path, input })),
    )('an unknown key under $path is named once, and the call works', async ({ path, input }) => {
      const [mesh, settings, view] = input;
      for (let i = 0; i < 2; i++)
        expect((await run(mesh, { density, ...settings }, view)).indices.length).toBeGreaterThan(6);
      expect(warnings()).toEqual([expect.stringContaining(`${path}${name}slip is ignored`)]);
    });
  });

  test.each([
    ['normal', 'Did you mean normals?'],
    ['UVs', 'Did you mean uvs?'],
    ['colours', 'Did you mean colors?'],
    ['tangnets', 'Did you mean tangents?'],
    ['material', 'The known keys are positions,'],
  ])('the warning for mesh.%s says "%s"', (key, advice) => {
    tessellateOnCpu({ ...plane(1), [key]: [] }, { density });
    expect(warnings()).toEqual([expect.stringContaining(`mesh.${key} is ignored. ${advice}`)]);
  });

  test('a result fed back in, private members and undefined ones get no warning', () => {
    const result = tessellateOnCpu({ ...plane(1), groupSizes: [1, 1] }, { density });
    tessellateOnCpu({ ...result, _cache: 1, name: undefined }, { density }, { time: 1, instances: 2 });
    expect(warnings()).toEqual([]);
  });

  test.each([
    ['displacement', 'fn displacement(p: Point) -> vec3f { return p.normal; }'],
    ['edgefactor', 'fn edgefactor(a: Point, b: Point, factor: f32) -> f32 { return 2; }'],
    ['Displace', '// Displace(p) lifts it.\nfn Displace (\n  p : Point,\n) -> vec3f { return p.normal; }'],
  ])('a hook named `%s` is named, with the right names', async (name, source) => {
    await compileHooks(context.device, source);
    expect(warnings()).toEqual([expect.stringMatching(`\`${name}\` is never called.*displace`)]);
  });

  test('a helper that a hook calls gets no warning', async () => {
    await compileHooks(
      context.device,
      `fn wanted(p: Point) -> f32 { return p.uv.x; }
       fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return wanted(a); }`,
    );
    expect(warnings()).toEqual([]);
  });
});
