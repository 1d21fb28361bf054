// A script's own scene in the editor, without the page.
import { jest } from '@jest/globals';
import { useScene } from '../support/babylon.js';

// Loading all of Babylon takes jest a long time. tests/playground/programs has it in a browser.
jest.unstable_mockModule('../../src/editor/scripting/all-babylon.ts', async () => ({
  BABYLON: {
    ...(await import('../../src/editor/scripting/babylon.ts')),
    ...(await import('@babylonjs/core/scene.js')),
    ...(await import('@babylonjs/core/Cameras/arcRotateCamera.js')),
    ...(await import('@babylonjs/core/Cameras/freeCamera.js')),
    ...(await import('@babylonjs/core/Lights/Shadows/shadowGenerator.js')),
    ...(await import('@babylonjs/core/Layers/glowLayer.js')),
    ...(await import('@babylonjs/core/Layers/highlightLayer.js')),
    ...(await import('@babylonjs/core/Maths/math.viewport.js')),
    ...(await import('@babylonjs/core/Materials/materialPluginBase.js')),
    ...(await import('@babylonjs/core/Materials/standardMaterial.js')),
    ...(await import('@babylonjs/core/Particles/particleSystem.js')),
    ...(await import('@babylonjs/core/Rendering/edgesRenderer.js')),
  },
}));
const { edit, openDocument, pickMeshes, runCode, travel } = await import('../../src/editor/commands.ts');
const { programOf } = await import('../../src/editor/as-code/program.ts');
const { compareAll } = await import('../../src/editor/comparison/compare.ts');
const { measureCosts } = await import('../../src/editor/comparison/costs.ts');
const { coverage, measureErrors } = await import('../../src/editor/comparison/errors.ts');
const { TechniqueRenderer } = await import('../../src/editor/comparison/renderer.ts');
const { createEditor } = await import('../../src/editor/editor.ts');
const { typeCode } = await import('../../src/editor/state/operations.ts');
const { readDocument, writeDocument } = await import('../../src/io/project/format.ts');

let editor;
afterEach(async () => {
  await settled();
  editor.viewport.scene.dispose();
});
const context = useScene(64);
beforeEach(() => {
  globalThis.requestAnimationFrame = (callback) => setTimeout(callback, 1);
  editor = createEditor(
    { engine: context.engine, quality: 'low' },
    { getContext: () => ({ drawImage() {} }) },
  );
});

// A script that moves would have the editor ask for frames without end.
afterAll(() => (globalThis.requestAnimationFrame = () => {}));

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
async function settled() {
  while (editor.status.state === 'loading') await pause(2);
  return editor.status.message?.text ?? editor.status.state;
}
const triangles = async () => (await settled()) && editor.viewport.triangles.current;
const open = (document, options) =>
  editor.status.run(() => openDocument(editor, { example: 'star', ...document }, options)).then(settled);
const run = (script) => (editor.store.apply(typeCode('script', script)), runCode(editor).then(settled));
const stored = () => readDocument(writeDocument(editor.store.document));
const surfaces = () => editor.sync.content.surfaces;

/** Its body is on line 5. */
const program = (
  body,
  camera = "new BABYLON.ArcRotateCamera('', 1, 1, 5, BABYLON.Vector3.Zero())",
) => `async function createScene() {
  const scene = new BABYLON.Scene(engine);
  ${camera};
  const box = BABYLON.MeshBuilder.CreateBox('Box');
  ${body}
  return scene;
}`;
const create = (settings, mesh = 'box') =>
  `await BabylonTessellation.TessellatedMesh.create(${mesh}, { ${settings} });`;
const fixed = (factor) => `density: { mode: 'fixed', factor: ${factor} }`;
const relief = (more) => `displacement: { map: { width: 1, height: 1, data: Float32Array.of(1) }, ${more} }`;
const staged = (body) => `import { scene } from 'playground';
const box = BABYLON.MeshBuilder.CreateBox('Box');
${body}`;
const setFactor = (factor) => {
  const { densities } = editor.store.document;
  edit(editor, {
    densities: { ...densities, fixed: { ...densities.fixed, density: { mode: 'fixed', factor } } },
  });
};

test('the panel starts from the script, keeps its own changes, and takes what the script changes', async () => {
  await open({ mode: 'phong', code: { script: program('') } });
  await run(program(create(`${fixed(4)}, ${relief('scale: 0.1')}`)));
  expect([editor.store.document.mode, await triangles()]).toEqual(['fixed', 12 * 24]);
  setFactor(3);
  await run(program(create(`${fixed(4)}, ${relief('scale: 0.2')}`)));
  expect([await triangles(), surfaces()[0].settings.displacement.scale]).toEqual([12 * 13, 0.2]);

  // So it is when it opens again, and when it waits for Run in a link.
  const saved = stored();
  await open(saved);
  expect(await triangles()).toBe(12 * 13);
  await open(saved, { withheld: 'link' });
  await runCode(editor);
  expect(await triangles()).toBe(12 * 13);

  edit(editor, { mode: 'normal-map' });
  expect(await triangles()).toBe(12);
  await run(program(create(`${fixed(2)}, ${relief('scale: 0.2')}`)));
  expect(await triangles()).toBe(12 * 6);
});

test('meshes keep their own settings until the panel changes one, and their heights keep their proportions', async () => {
  const other = create(
    `${fixed(3)}, ${relief('scale: 0.3')}, smoothing: { method: 'pn', strength: 1 }`,
    "BABYLON.MeshBuilder.CreateBox('')",
  );
  await open({
    code: { script: program(create(`${fixed(2)}, ${relief('scale: 0.1, midLevel: 0.2')}`) + other) },
  });
  const shown = () =>
    surfaces().map(({ settings: { density, displacement, smoothing } }) => [
      density.factor,
      displacement.scale,
      displacement.midLevel,
      smoothing?.method,
    ]);
  expect(shown()).toEqual([
    [2, 0.1, 0.2, undefined],
    [3, 0.3, undefined, 'pn'],
  ]);
  setFactor(5);
  edit(editor, { relief: { ...editor.store.document.relief, scale: 0.2 } });
  expect(shown()).toEqual([
    [5, 0.2, 0.2, undefined],
    [5, 0.6, undefined, 'pn'],
  ]);
});

test('the panel tessellates a mesh that the script does not, and both sides of a split cast its shadow', async () => {
  const shadows =
    "new BABYLON.ShadowGenerator(16, new BABYLON.DirectionalLight('', BABYLON.Vector3.Down())).addShadowCaster(box);";
  expect(await open({ code: { script: program(`box.clone('Box').position.x = 2; ${shadows}`) } })).toBe(
    'ready',
  );
  await pickMeshes(editor, ['Box']);
  edit(editor, { mode: 'fixed', split: true });
  setFactor(2);
  await settled();
  expect(editor.viewport.triangles).toEqual({ current: 72, compared: 12 });
  const casters = () => editor.viewport.scene.lights[0].getShadowGenerator().getShadowMap().renderList.length;
  expect(casters()).toBe(2);
  edit(editor, { split: false });
  await settled();
  expect(casters()).toBe(1);

  await open(stored());
  expect(await triangles()).toBe(72);
  await pickMeshes(editor, ['Box', 'Box (2)', 'Gone']);
  expect([await settled(), await triangles()]).toEqual([
    'The scene has no mesh “Gone” yet. If none is to come, press “Stop tessellating Gone” in the panel.',
    144,
  ]);
  await travel(editor, 'undo');
  expect(await triangles()).toBe(72);
});

test('a chosen mesh that the script makes later is tessellated then, and in its copied code', async () => {
  const arrive = async () => {
    expect(await settled()).toContain('no mesh “Late” yet');
    editor.viewport.scene.metadata();
    while (editor.status.message || surfaces().length === 0) await pause(2);
    return [await triangles(), editor.status.failures];
  };
  const script = program("scene.metadata = () => BABYLON.MeshBuilder.CreateBox('Late');");
  await open({ code: { script }, picked: ['Late'] });
  await arrive();
  edit(editor, { mode: 'fixed' });
  setFactor(2);
  expect(await triangles()).toBe(72);
  await run((await programOf(editor)).code);
  expect([await arrive(), editor.sync.content.parts.length]).toEqual([[72, 0], 1]);
});

test('the left of a split glows, is highlighted and has edges too, and emits no particles of its own', async () => {
  const effects = `new BABYLON.GlowLayer('Glow').addIncludedOnlyMesh(box);
    new BABYLON.HighlightLayer('Highlight').addMesh(box, BABYLON.Color3.Green());
    box.enableEdgesRendering();
    // Without a texture, it is never ready.
    new BABYLON.ParticleSystem('', 1).emitter = box;`;
  await open({ code: { script: program(create(fixed(2)) + effects) }, split: true });
  const { meshes, effectLayers, particleSystems } = editor.viewport.scene;
  const twin = meshes.findLast(({ name }) => name === 'Box');
  expect(twin.parent.name).toBe('Box');
  expect([...effectLayers.map((layer) => layer.hasMesh(twin)), Boolean(twin.edgesRenderer)]).toEqual([
    true,
    true,
    true,
  ]);
  expect(particleSystems.length).toBe(1);
});

const secondView = `const main = scene.activeCamera;
  const inset = new BABYLON.ArcRotateCamera('', 0, 0.1, 50, BABYLON.Vector3.Zero());
  inset.viewport = new BABYLON.Viewport(0, 0, 0.2, 0.2);
  scene.activeCameras = [main, inset];`;

test.each([
  ['is right-handed', 'scene.useRightHandedSystem = true; box.sideOrientation = 0;'],
  ['has two viewports', secondView],
  ['keeps its render lists', 'scene.performancePriority = 2;'],
  ['has frozen its meshes', 'await scene.whenReadyAsync(); scene.freezeActiveMeshes();'],
  ['has a highlight', "new BABYLON.HighlightLayer('').addMesh(box, BABYLON.Color3.Green());"],
])('Compare all sees the shape and the picture of a scene that %s', async (_, body) => {
  await open({
    code: {
      script: program(
        create(`${fixed(2)}, smoothing: { method: 'pn', strength: 1 }, ${relief('scale: 1')}`) + body,
      ),
    },
  });
  const cameras = editor.viewport.scene.activeCameras;
  await editor.status.runExclusive(async () => {
    const renderer = new TechniqueRenderer(editor.viewport, new AbortController().signal);
    const frameOf = (mode) =>
      renderer.withTechnique(editor.store.document, mode, (side) => renderer.capture(side));
    const [plain, displaced] = [await frameOf('normal-map'), await frameOf('fixed')];
    renderer.dispose();
    expect(coverage(plain).meanDepth).toBeCloseTo(4.6, 0);
    expect(measureErrors(plain, displaced).imageError).toBeGreaterThan(5);
    // Nothing lights the box, so it is black.
    const black = ({ color }) => color.filter((blue, at) => at % 4 === 2 && blue < 20).length;
    for (const frame of [plain, displaced]) expect(black(frame) / coverage(frame).pixels).toBeCloseTo(1, 1);
  });
  expect(editor.viewport.scene.activeCameras).toBe(cameras);
});

test('a registered material plugin ends with its run, and so does its shader', async () => {
  const material =
    "box.material = Object.assign(new BABYLON.StandardMaterial(''), { emissiveColor: BABYLON.Color3.Green() });";
  const plugin = `class Red extends BABYLON.MaterialPluginBase {
      isCompatible() { return true; }
      getCustomCode() { return { CUSTOM_FRAGMENT_MAIN_END: 'fragmentOutputs.color = vec4f(1, 0, 0, 1);' }; }
    }
    BABYLON.RegisterMaterialPlugin('Red', (one) => new Red(one, 'Red', 200, {}, true, true));`;
  const middle = async () => [...(await context.pixels()).data.subarray(4 * (32 * 64 + 32)).slice(0, 3)];
  await open({ code: { script: program(plugin + material) } });
  expect(await middle()).toEqual([255, 0, 0]);
  await run(program(material));
  expect(await middle()).toEqual([0, 255, 0]);
});

test('a script that asks for the Inspector is told that the panel is one', async () => {
  const script = program('await scene.debugLayer.show({ embedMode: true }); scene.debugLayer.select(box);');
  expect(await open({ code: { script } })).toContain('The panel is Babylon’s Inspector already');
});

test('a loading screen ends with its run, and with one that fails', async () => {
  const screen = (name) => `engine._loadingScreen = { hideLoadingUI: () => hidden.push('${name}') };`;
  globalThis.hidden = [];
  await open({ code: { script: program(screen('first')) } });
  await run(program(`${screen('second')} oops();`));
  expect(globalThis.hidden).toEqual(['first', 'second']);
});

test('Compare all goes on past parallax where a material cannot take it', async () => {
  await open({ code: { script: program(create(`${fixed(2)}, ${relief('scale: 0.1')}`)) } });
  const [closing, context2d] = [new AbortController(), { putImageData() {}, drawImage() {} }];
  const canvas = () => ({ getContext: () => context2d });
  const stubs = {
    OffscreenCanvas: function () {
      return canvas();
    },
    ImageData: class {},
    document: { createElement: canvas },
  };
  let last;
  const onProgress = (results) => (last = results).rows.length === 2 && closing.abort();
  Object.assign(globalThis, stubs);
  await editor.status
    .runExclusive(() => compareAll(editor, { surface: 'flat', signal: closing.signal, onProgress }))
    .catch(() => {});
  for (const name in stubs) delete globalThis[name];
  expect(last.rows.map(({ label }) => label)).toEqual(['Normal map only', 'Vertices only']);
  expect(last.reference).toContain('The parallax modes are left out. Mesh "Box"');
});

test('Compare all counts the memory of meshes in a batch', async () => {
  await open({
    code: {
      script: program(`for (let i = 0; i < 5; i++) ${create(fixed(2), "BABYLON.MeshBuilder.CreateBox('')")}`),
    },
  });
  await editor.status.runExclusive(async () => {
    const renderer = new TechniqueRenderer(editor.viewport, new AbortController().signal);
    const untimed = { engine: { isWebGPU: true, _device: { features: new Set() } } };
    const measure = async (side) => (await renderer.generate(side), measureCosts(untimed, side));
    const { megabytes } = await renderer.withTechnique(editor.store.document, 'normal-map', measure);
    renderer.dispose();
    expect(megabytes).toBeGreaterThan(0);
  });
});

test('local density starts where it reaches a ball', async () => {
  const ball = "BABYLON.MeshBuilder.CreateIcoSphere('', { subdivisions: 2 })";
  await open({ code: { script: program('') } });
  await run(program(create(fixed(1), ball)));
  edit(editor, { mode: 'local' });
  await settled();
  const { center, innerRadius } = surfaces()[0].settings.density;
  expect(Math.abs(Math.hypot(...center) - 1)).toBeLessThan(innerRadius);
});

test.each([
  [
    'its own orbit',
    (x) => program('', `new BABYLON.ArcRotateCamera('', ${x}, 1, 5, BABYLON.Vector3.Zero())`),
  ],
  ['a free camera', (x) => program('', `new BABYLON.FreeCamera('', new BABYLON.Vector3(${x}, 1, -5))`)],
  [
    'two viewports',
    (x) => program(secondView, `new BABYLON.ArcRotateCamera('', ${x}, 1, 5, BABYLON.Vector3.Zero())`),
  ],
  ['the editor’s camera', (x) => staged(`scene.activeCamera.alpha = ${x};`)],
])('with %s, the view stays through Run and a link, until the script moves it', async (_, script) => {
  const eye = async () => {
    editor.frames.invalidate();
    await settled();
    const [camera] = editor.viewport.scene.cameras;
    return camera
      .getViewMatrix(true)
      .asArray()
      .map((value) => Math.round(1000 * value) + 0);
  };
  await open({ code: { script: script(2) } });
  const second = await eye();
  await run(script(1));
  expect(await eye()).not.toEqual(second);
  editor.viewport.pose = { target: [0.5, 0, 0], alpha: 0.3, beta: 0.8, radius: 1 };
  const moved = await eye();
  await run(`${script(1)} // again`);
  expect(await eye()).toEqual(moved);

  await open(stored(), { withheld: 'link' });
  await eye();
  await runCode(editor);
  expect(await eye()).toEqual(moved);
  await run(script(2));
  expect(await eye()).toEqual(second);
});

test('a run that fails changes nothing, and one that succeeds is seen', async () => {
  await open({ code: { script: staged('scene.clearColor = new BABYLON.Color4(1, 0, 0, 1);') } });
  const { scene } = editor.viewport;
  expect([...(await context.pixels()).data.subarray(0, 3)]).toEqual([255, 0, 0]);
  expect(
    await run(staged('scene.forceWireframe = true; engine.useReverseDepthBuffer = true; oops();')),
  ).toMatch(/line 3.*oops/);
  expect([
    editor.viewport.scene === scene,
    scene.forceWireframe,
    context.engine.useReverseDepthBuffer,
  ]).toEqual([true, false, false]);
  expect(await run(program('return;'))).toContain('createScene returned no scene');
  expect(await run(program('', ''))).toContain('The scene has no camera');
  expect(await run(program('const a: number = ;'))).toContain('line 5, column 21: Unexpected token');
  expect(await run(program('const a: number = 1;\nbox.nope();'))).toContain('line 6, column 5: box.nope');
  expect([context.engine.scenes.length, scene.isDisposed]).toEqual([2, false]);
});

test.each([
  ['setTimeout(() => box.nope());', 24],
  ['setInterval(() => box.nope(), 1);', 25],
  ['scene.registerBeforeRender(() => box.nope());', 40],
  ['box.onBeforeRenderObservable.add(() => box.nope());', 46],
])('%s is reported once, at its line', async (body, column) => {
  await open({ code: { script: program(body) } });
  while (editor.status.failures === 0) await pause(5);
  editor.frames.invalidate();
  await pause(50);
  expect([await settled(), editor.status.failures]).toEqual([
    `Scene, line 5, column ${column}: box.nope is not a function`,
    1,
  ]);
});

test('an observer runs once for each frame of a split, not in a pause, and can be unregistered', async () => {
  const script = program(
    `${create(fixed(2))} scene.metadata = { calls: 0, count() { scene.metadata.calls++; } }; scene.registerBeforeRender(scene.metadata.count);`,
  );
  await open({ code: { script }, split: true });
  const { viewport } = editor;
  const { metadata } = viewport.scene;
  const callsInFrame = () =>
    editor.status.runExclusive(async () => {
      metadata.calls = 0;
      context.engine.beginFrame();
      viewport.draw();
      context.engine.endFrame();
      return metadata.calls;
    });
  expect([await callsInFrame(), viewport.canPlay]).toEqual([1, true]);
  edit(editor, { playing: false });
  expect(await callsInFrame()).toBe(0);
  edit(editor, { playing: true });
  viewport.scene.unregisterBeforeRender(metadata.count);
  await pause(5);
  expect([await callsInFrame(), viewport.canPlay]).toEqual([0, false]);
});

test('fifty runs in a row leave nothing behind', async () => {
  const { engine, device } = context;
  const live = new Set();
  for (const method of ['createBuffer', 'createTexture']) {
    const make = device[method].bind(device);
    device[method] = (descriptor) => {
      const made = make(descriptor);
      const destroy = made.destroy.bind(made);
      made.destroy = () => (live.delete(made), destroy());
      return live.add(made) && made;
    };
  }
  globalThis.heard = new Set();
  const scriptFor = (index) =>
    program(`${create(fixed(2))}
      undeclared = ${index};
      setInterval(() => heard.add(${index}), 1);
      globalThis.setTimeout(() => BABYLON.MeshBuilder.CreateBox('Late'), 1);
      (async () => { for (;;) { await new Promise((resolve) => setTimeout(resolve, 1)); heard.add(${index}); } })();
      engine.onEndFrameObservable.add(() => heard.add(${index}));
      engine.onResizeObservable.add(() => {});
      ${index % 5 === 3 ? 'oops();' : ''}`);
  const countAll = async () => {
    while (!editor.viewport.scene.getMeshByName('Late')) await pause(2);
    const { frameId } = engine;
    while (engine.frameId < frameId + 8) await pause(2);
    const observers = Object.values(engine).reduce((sum, value) => sum + (value?.observers?.length ?? 0), 0);
    return {
      gpu: live.size,
      scenes: engine.scenes.length,
      meshes: editor.viewport.scene.meshes.length,
      observers,
    };
  };
  try {
    await open({ code: { script: scriptFor(0) } });
    let early;
    for (let index = 1; index <= 50; index++) {
      expect(await run(scriptFor(index))).toMatch(index % 5 === 3 ? /oops/ : /ready/);
      if (index === 5) early = await countAll();
    }
    expect(await countAll()).toEqual(early);
    globalThis.heard.clear();
    await countAll();
    expect([[...globalThis.heard], 'undeclared' in globalThis]).toEqual([[50], false]);
  } finally {
    delete device.createBuffer;
    delete device.createTexture;
  }
});
