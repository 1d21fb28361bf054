import { checkBudget } from '../../src/core/settings/resolve.ts';
import { numberSpecs } from '../../src/core/settings/specs.ts';
import { inPanelWords, rangeProblem } from '../../src/inspector/refusals.ts';

test.each([
  ['factor', 0, '', 'Factor must be from 1 to 65,536.'],
  ['factor', NaN, '', 'Factor must be a number.'],
  ['pixels', 0, ' px', 'Edge length must be at least 0.001 px.'],
  ['scale', -1e30, ' mm', 'Height is too far from 0.'],
  ['strength', 1, '', undefined],
])('%s at %d', (name, value, unit, message) => {
  expect(rangeProblem(numberSpecs[name], value, unit)).toBe(message);
});

test('every number is refused beyond its range by its label, and no slider reaches that far', () => {
  for (const spec of Object.values(numberSpecs)) {
    expect(rangeProblem(spec, spec.min - Math.abs(spec.min) - 1)).toMatch(new RegExp(`^${spec.label} `));
    expect([rangeProblem(spec, spec.slider.min), rangeProblem(spec, spec.slider.max)]).toEqual([
      undefined,
      undefined,
    ]);
  }
});

test('what only the library can refuse is put into the panel’s words', () => {
  expect(() => checkBudget({ maxTriangles: 100 }, 768)).toThrow(/^maxTriangles is 100, but/);
  expect(inPanelWords('maxTriangles is 100, but')).toBe('Budget is 0.0001 million, but');
  expect(inPanelWords('density.maxDistance is 0.')).toBe('Far distance is 0.');
  expect(inPanelWords('Subdivision is loading.')).toBe('Subdivision is loading.');
});
