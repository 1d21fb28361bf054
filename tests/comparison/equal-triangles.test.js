import { bisectionOf } from '../../src/core/bisection/choice.ts';
import { resolveSettings } from '../../src/core/settings/resolve.ts';
import { describeMatch, searchError } from '../../src/editor/comparison/equal-triangles.ts';
import { maxFactorChange, maxFactorFor, settingsFor } from '../../src/io/project/mesh-settings.ts';
import { withScripted } from '../../src/editor/state/scripted-settings.ts';
import { documentOf } from '../support/scripts.js';

describe('the search for equal triangles', () => {
  test.each([
    ['a smooth surface', (error) => 3e4 / error],
    ['a rough surface', (error) => 3e4 / error ** 2],
    ['many patches', (error) => 8000 + 300 / error],
    ['a budget', (error) => Math.min(2e6 / error ** 1.5, 15_000)],
  ])('ends within 2%% below the count, with %s', async (_, countAt) => {
    const match = await searchError(async (error) => countAt(error), 10_000, 2.5);
    expect(countAt(match.errorPixels)).toBeLessThanOrEqual(10_000);
    expect(countAt(match.errorPixels)).toBeGreaterThanOrEqual(9800);
    expect(describeMatch(match)).toMatch(`set to an error of ${match.errorPixels} pixels`);
  });

  test.each([
    ['a flat surface', () => 2, 2],
    ['too many patches', () => 50_000, 50_000],
    ['a step', (error) => (error < 1 ? 20_000 : 5000), 5000],
  ])('says that it found none, with %s', async (_, countAt, triangles) => {
    const match = await searchError(async (error) => countAt(error), 10_000, 2.5);
    expect(match).toMatchObject({ isEqual: false, triangles });
    expect(describeMatch(match)).toMatch(/^No error gives/);
  });
});

describe("the Adaptive mode's greatest factor", () => {
  const rock = { ...documentOf('rock'), mode: 'adaptive' };

  test('starts high enough for bisection, and leaves the other modes at 64', () => {
    const settings = resolveSettings(settingsFor(rock, 'adaptive', { unit: 1 }), { patchCount: 768 });
    expect(bisectionOf(settings, 768).lattice).toBe(1);
    expect(maxFactorFor(rock, 'edge')).toBe(64);
  });

  test("is a stored project's own, until the user or the script chooses one", () => {
    const stored = { ...documentOf('star'), mode: 'adaptive', maxFactor: 4096 };
    expect(maxFactorFor(stored, 'adaptive')).toBe(4096);
    expect(maxFactorFor({ ...stored, ...maxFactorChange(stored, 64) }, 'adaptive')).toBe(64);
    expect(maxFactorFor({ ...rock, ...maxFactorChange(rock, 64) }, 'adaptive')).toBe(64);
    expect(maxFactorFor(withScripted(rock, [{ scripted: { maxFactor: 64 } }]), 'adaptive')).toBe(64);
  });
});
