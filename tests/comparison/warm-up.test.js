import { jest } from '@jest/globals';
import { measureCosts } from '../../src/editor/comparison/costs.ts';

afterEach(() => jest.restoreAllMocks());

test('the first row is timed like the others, on a GPU that starts slow', async () => {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const counter = { count: 0, current: 0 };
  const renderer = {
    engine: {
      isWebGPU: true,
      _device: { features: new Set(['timestamp-query']) },
      getGPUFrameTimeCounter: () => counter,
      flushFramebuffer() {},
    },
    // A draw takes 10 ms in the first half second, and 1 ms from then on.
    async draw(_, repeats) {
      const milliseconds = repeats * (now < 500 ? 10 : 1);
      now += milliseconds;
      Object.assign(counter, { count: counter.count + 1, current: 1e6 * milliseconds });
    },
    generate: async () => void (now += 50),
  };
  const technique = { meshes: [], counts: { triangles: 2, lines: 0 } };
  const rows = [await measureCosts(renderer, technique), await measureCosts(renderer, technique)];
  expect(rows.map(({ drawMilliseconds }) => drawMilliseconds)).toEqual([1, 1]);
});
