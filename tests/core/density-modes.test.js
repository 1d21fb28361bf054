import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { panelDensityModes, startingDensity } from '../../src/core/settings/density-modes.ts';
import { resolveSettings } from '../../src/core/settings/resolve.ts';
import { Ladder } from '../../src/runtime/copies/ladder.ts';
import { useDevice } from '../support/gpu.js';
import { largestDifference, lookAt, mapOf, openEdges, sphere } from '../support/meshes.js';

const context = useDevice();
const resolve = (density) => resolveSettings({ density }, { patchCount: 1, quadCount: 0 });

describe.each(panelDensityModes)('%s density, as a panel starts it', (mode) => {
  const settings = {
    density: startingDensity(mode),
    displacement: { map: mapOf(32, 32, (u, v) => Math.sin(9 * u) * v), scale: 0.1, prefilter: true },
  };
  const view = lookAt([0.3, 1.1, -3.2], [0, 0, 0], 0.9, 300);

  test('is closed, and the same on the GPU and the CPU', async () => {
    const result = await tessellate(context.device, sphere(6, 4), settings, view);
    const twin = tessellateOnCpu(sphere(6, 4), settings, view);
    expect(openEdges(result)).toBe(0);
    expect(result.indices).toEqual(twin.indices);
    expect(largestDifference(result.positions, twin.positions)).toBeLessThan(1e-3);
  });
});

test.each([
  [{ mode: 'near' }, 'Use one of "none", "fixed", "distance", "edge", "local", "perPatch", "adaptive"'],
  [
    { mode: 'edge', pixel: 4 },
    'density.pixel is not a setting. Use one of mode, factor, inside, minDistance,',
  ],
  [{ mode: 'edge' }, 'density.pixels is undefined. Use a finite number of at least 0.001.'],
  [{ mode: 'fixed', factor: 2, inside: [1, 0] }, 'density.inside is 0. Use a number from 1 to 65536.'],
  [
    { ...startingDensity('local'), outerRadius: 0.5 },
    'density.outerRadius is 0.5. Make it greater than innerRadius (0.5).',
  ],
])('%j is refused', (density, message) => expect(() => resolve(density)).toThrow(message));

test('the levels of instances ignore a factor that is left over from another mode', () => {
  const [clean, spread] = [{}, { factor: 2 }].map(
    (rest) => new Ladder(prepareMesh(sphere(6, 4)), resolve({ ...rest, mode: 'edge', pixels: 4 })),
  );
  expect(spread.top).toBe(clean.top);
  expect(spread.settingsAt(6).density.mode).toBe('edge');
});
