import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import * as pieceSources from '../../src/core/gpu/passes/piece-sources.ts';
import { useScene } from '../support/babylon.js';
import { fixed } from '../support/meshes.js';

const addPieces = jest.fn(pieceSources.addPieces);
jest.unstable_mockModule('../../src/core/gpu/passes/piece-sources.ts', () => ({ addPieces }));

const context = useScene(64);
afterEach(() => jest.restoreAllMocks());

test('a failed download of passes is tried again by the next create or update, and not by each frame', async () => {
  const errors = jest.spyOn(Logger, 'Error').mockImplementation(() => {});
  const goOffline = () =>
    addPieces.mockImplementationOnce(() => {
      throw new Error('Offline');
    });
  const adaptive = { density: { mode: 'adaptive', errorPixels: 1 }, maxFactor: 64 };
  const mesh = await TessellatedMesh.create(context.ground(2, 1), { density: fixed(2) });
  await context.render();

  goOffline();
  await mesh.update(adaptive);
  for (let i = 0; i < 3; i++) context.frame();
  await context.pixels();
  expect(errors.mock.calls).toEqual([[expect.stringMatching(/did not load: Error: Offline/)]]);
  expect([addPieces.mock.calls.length, mesh.isSettled, mesh.statistics.triangles]).toEqual([1, false, 12]);

  goOffline();
  await expect(TessellatedMesh.create(context.ground(), adaptive)).rejects.toThrow('Offline');
  expect(addPieces).toHaveBeenCalledTimes(2);

  await mesh.update({});
  await context.render();
  expect([addPieces.mock.calls.length, mesh.statistics.triangles]).toEqual([3, 2]);
});
