import { Effect } from '@babylonjs/core/Materials/effect.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { useScene } from '../support/babylon.js';
import { differingPixels, observe } from './comparison.js';
import { operations } from './operations.js';

const context = useScene(64);
// Each scene would otherwise compile the same shaders again.
Effect.PersistentMode = true;
let warn;
beforeEach(() => (warn = jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined)));
afterEach(() => {
  warn.mockRestore();
  context.engine.compatibilityMode = true;
});

// The ordinary mesh is drawn by Babylon alone, and so is the truth.
test.each(Object.keys(operations))('%s gives what it gives on an ordinary mesh', async (name) => {
  const ordinary = await observe(context, 'ordinary', operations[name]);
  context.engine.compatibilityMode = true;
  const ours = await observe(context, 'tessellated', operations[name]);
  expect(warn).not.toHaveBeenCalled();
  expect(ours.notes).toEqual(ordinary.notes);
  const differences = ours.pictures.map((picture, i) => differingPixels(picture, ordinary.pictures[i]));
  expect(differences.map((count) => (count > 4 ? count : 0))).toEqual(ordinary.pictures.map(() => 0));
  // A row that had no effect could not fail.
  const changes = ordinary.pictures.map((picture) => differingPixels(picture, ordinary.before));
  if (ordinary.notes.length === 0) expect(Math.max(...changes)).toBeGreaterThan(20);
});
