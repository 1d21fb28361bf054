import { withScripted } from '../../src/editor/state/scripted-settings.ts';
import { useScene } from '../support/babylon.js';
import { documentOf, runExample } from '../support/scripts.js';

const context = useScene();

const HEAD = `import { MeshBuilder, StandardMaterial } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { onFrame, scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', {}, scene);
box.material = new StandardMaterial('Paint', scene);
`;
const CREATE = 'await TessellatedMesh.create(box, settings());\n';
const run = (body, listeners) => runExample(context, 'rock', { code: { script: HEAD + body } }, listeners);

test.each([
  ['let a = ;', 'line 6, column 9: Unexpected token'],
  ["import { Nope } from '@babylonjs/core';", 'line 6, column 10: “@babylonjs/core” has no Nope'],
  ["import a from 'left-pad';", 'line 6, column 15: There is no module “left-pad”'],
  ['export const a = 1;', 'line 6, column 1: A script exports nothing'],
  [`${CREATE}\r\n\tbox.nope();`, 'line 8, column 6: box.nope is not a function'],
  ['\nTessellatedMesh.create(box, settings({ maxFactor: -1 }));', /line 7, column 17: .*maxFactor/],
  [
    CREATE.replace('()', '({ displacement: { scael: 2 } })'),
    /line 6, column 35: displacement.scael is not a setting/,
  ],
  ["throw 'text';", 'Scene: text'],
])('%j fails at its own line, and leaves nothing in the scene', async (body, message) => {
  await expect(run(body)).rejects.toThrow(message);
  expect([context.engine.scenes.length, context.scene.meshes.length]).toEqual([1, 0]);
});

test('an error in a hook is one line long, and its marker has the rest', async () => {
  const hooks = 'fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 {\n  return factor * 2u;\n}';
  const error = await runExample(context, 'rock', { code: { hooks } }).catch((error) => error);
  expect(error.message).toMatch(/^Shader, line 2, column \d+: no matching overload.*$/);
  expect(error.problems[0].message).toContain('candidate');
});

test('a frame callback that throws is reported once, at its line', async () => {
  const errors = [];
  const content = await run(`${CREATE}onFrame(() => box.nope());`, {
    onError: ({ message }) => errors.push(message),
  });
  content.advance(0.1);
  content.advance(0.1);
  expect(errors).toEqual(['Scene, line 7, column 19: box.nope is not a function']);
});

test('the document takes on the mode and the values that the script sets', async () => {
  const own = "{ density: { mode: 'edge', pixels: 33 }, smoothing: { method: 'pn', strength: 0.4 } }";
  const { parts } = await run(CREATE.replace('()', `(${own})`));
  expect(withScripted(documentOf('rock'), parts)).toMatchObject({
    mode: 'pn',
    smoothingStrength: 0.4,
    densities: { edge: { density: { pixels: 33 } } },
  });
});
