// "Copy as code" without its page, on a real engine. tests/editor/as-code.test.js takes it to a plain page.
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import * as BabylonTessellation from '../../src/babylon/index.ts';
import { comment, literal, template } from '../../src/editor/as-code/literal.ts';
import { programOf } from '../../src/editor/as-code/program.ts';
import { ScriptText } from '../../src/editor/as-code/script-text.ts';
import { Changes } from '../../src/editor/as-code/settings.ts';
import { openDocument } from '../../src/editor/commands.ts';
import { createEditor } from '../../src/editor/editor.ts';
import * as common from '../../src/editor/scripting/babylon.ts';
import { parseScript } from '../../src/editor/scripting/compile.ts';
import { useScene } from '../support/babylon.js';
import { largestDifference } from '../support/meshes.js';

/** As a page with these globals runs it. */
const run = (code, globals) =>
  new Function(...Object.keys(globals), `${code.replace(/^export /gm, '')}\nreturn createScene();`)(
    ...Object.values(globals),
  );

describe('a script’s text', () => {
  const changes = {
    density: { mode: 'edge' },
    cull: undefined,
    poke: { length: 1 },
    displacement: new Changes({ scale: 2, wrap: undefined }),
  };
  const call = (settings) => `BabylonTessellation.TessellatedMesh.create(0, ${settings});`;
  const program = (line) =>
    `const createScene = () => { const scene = new BABYLON.Scene(); ${line} return scene; };`;
  const BABYLON = { Scene: class {} };

  test.each([
    "{ density: 1, cull: 'drop', displacement: { map: 7, wrap: 'clamp', scale: 1 } }",
    "{\n  // Why.\n  'density': 1 /* so */,\n  displacement: {\n    map: 7,\n    wrap: 'clamp', // Last.\n  },\n  cull: 'drop' /* so */,\n}",
    '{ cull, displacement }',
    '{ displacement: { ...displacement }, cull }',
  ])('takes the panel’s values into %j', async (settings) => {
    const head = "const [cull, displacement] = ['drop', { map: 7, wrap: 'clamp' }];";
    const text = new ScriptText(await parseScript(head + program(call(settings))));
    expect([text.canRewrite, text.showsAllSettings]).toEqual([true, true]);
    text.rewrite(changes);
    const given = [];
    run(text.toProgram(), {
      BABYLON,
      BabylonTessellation: { TessellatedMesh: { create: (_, own) => given.push(own) } },
    });
    expect(given).toEqual([
      { density: { mode: 'edge' }, poke: { length: 1 }, displacement: { map: 7, scale: 2 } },
    ]);
    expect(text.toProgram().includes('// Why.')).toBe(settings.includes('// Why.'));
  });

  test.each([
    ['a variable', program('')],
    ['a promise', 'function createScene() { return Promise.resolve(new BABYLON.Scene()); }'],
    ['a default export', 'export default () => new BABYLON.Scene();'],
    [
      'a renamed export',
      "import * as B from 'babylonjs'; const make = () => new B.Scene(); export { make as createScene };",
    ],
    [
      'a typed class',
      "import { Scene as S } from '@babylonjs/core'; export class Playground { public static CreateScene(engine: any): S { return new S(); } }",
    ],
    [
      'an undeclared scene',
      'var delayCreateScene = function () { scene = new BABYLON.Scene(); return scene; }; // End.',
    ],
  ])('hands on its scene, from %s', async (_, source) => {
    const code = new ScriptText(await parseScript(source)).toProgram('finish');
    const made = await run(code, { BABYLON, engine: {}, canvas: {}, finish: (scene) => ({ scene }) });
    expect(made.scene).toBeInstanceOf(BABYLON.Scene);
  });

  test('gets no code from a name or a shader', () => {
    const text = 'a\'"`${ran()}\\\n\r\u2028*/ ran() </script><!--';
    const code = `${comment(text)}\nreturn [${literal({ [text]: text })}, ${literal(template(text))}];`;
    expect(code.split('return')[1]).not.toMatch(/<\/script|<!--/);
    expect(new Function(code)()).toEqual([{ [text]: text }, `\n${text.replace('\r', '\n')}\n`]);
  });
});

describe('the program makes the editor’s surfaces', () => {
  let editor;
  afterEach(() => editor?.viewport.scene.dispose());
  const context = useScene(64);

  /** Density follows one camera, at one time, whatever else the scene draws. */
  async function surfacesOf(scene) {
    const surfaces = scene.meshes.filter((mesh) => mesh instanceof BabylonTessellation.TessellatedMesh);
    scene.onBeforeRenderObservable.clear();
    for (const surface of surfaces) surface.hookTime = 0;
    scene.activeCamera.getViewMatrix();
    return Promise.all(surfaces.map((surface) => surface.runWith({}).read()));
  }

  const STAGED = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', { size: 2 }, scene);
box.createInstance('Copy').position.x = 3;
MeshBuilder.CreateSphere('Plain', { segments: 8 }, scene).rotation.x = 1;
const map = { width: 16, height: 16, data: new Float32Array(256).map((_, i) => (i % 7) / 7) };
await TessellatedMesh.create(box, settings({ displacement: { map, scale: 0.2 } }), { quads: true });`;

  test.each([
    ['rock', { mode: 'distance', maxTriangles: 20_000 }],
    ['star', { mode: 'poke', poke: { length: 0.3, target: 'tessellated' } }],
    ['rain', { mode: 'distance', maxTriangles: 20_000 }],
    ['planet', { parameters: { seaLevel: 0.1 }, maxTriangles: 20_000 }],
    ['star', { mode: 'edge', code: { script: STAGED } }, ['Box', 'Copy', 'Plain']],
  ])('of %s, case %#', async (example, changes, names = []) => {
    globalThis.requestAnimationFrame = () => {};
    editor = createEditor({ engine: context.engine, quality: 'low' }, {});
    const camera = { target: [0, 0.1, 0], alpha: 0.3, beta: 1, radius: 4 };
    await editor.status.run(() => openDocument(editor, { example, camera, ...changes }));
    expect(editor.status.message).toBeUndefined();
    const { code } = await programOf(editor);
    const [original] = await surfacesOf(editor.viewport.scene);

    const { engine } = context;
    const globals = { BABYLON: { ...common, MultiMaterial, SubMesh }, BabylonTessellation, engine };
    const scene = await run(code, { ...globals, canvas: engine.getRenderingCanvas() });
    const [copy] = await surfacesOf(scene);
    expect(scene.meshes.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    scene.dispose();
    expect(original.indices.length).toBeGreaterThan(editor.sync.content.parts[0].mesh.getTotalIndices());
    expect(copy.indices.length).toBe(original.indices.length);
    expect(largestDifference(copy.positions, original.positions)).toBe(0);
  });

  test('and holds no code that the user has not run', async () => {
    editor = createEditor({ engine: context.engine, quality: 'low' }, {});
    const edits = { script: 'fromLink()', hooks: '// fromLink' };
    await editor.status.run(() =>
      openDocument(editor, { example: 'star', edits, withheld: 'link', split: false }),
    );
    const { code, notes } = await programOf(editor);
    expect(code).not.toContain('fromLink');
    expect(notes).toEqual([expect.stringContaining('has not run')]);
  });
});
