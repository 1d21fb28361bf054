// Drafts, links and project files, on the editor without its page.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { settled, useTabs } from '../support/tabs.js';

const { TessellatedMesh } = await import('../../src/babylon/index.ts');
const { pickMeshes, runCode } = await import('../../src/editor/commands.ts');
const { writeDraft } = await import('../../src/editor/project/draft-store.ts');
const { fileStem, projectName } = await import('../../src/editor/project/name.ts');
const { openFiles } = await import('../../src/editor/project/open.ts');
const { openLink, shareProject } = await import('../../src/editor/project/share.ts');
const { shownText } = await import('../../src/editor/state/code.ts');
const { typeCode } = await import('../../src/editor/state/operations.ts');
const { documentFields } = await import('../../src/io/project/format.ts');
const { setsOf } = await import('../../src/io/project/map-choices.ts');
const { readProjectFile, writeProjectFile } = await import('../../src/io/project/project-file.ts');
const { tasks } = await import('../../src/editor/import/tasks.ts');
const { anyStep, files, mapChoices, settings, take } = await import('./user-steps.js');

const { openTab, reset } = useTabs();

const hash = (bytes) => createHash('sha1').update(bytes).digest('hex');
const contentsOf = async (file) => `${file.name} ${hash(new Uint8Array(await file.arrayBuffer()))}`;
const projectIn = ({ assets, store }) => assets.projectOf(store.document);

async function perform(editor, ...steps) {
  for (const step of steps) {
    await take(editor, step);
    await settled(editor);
  }
}

/** The document, with the contents of its files in place of their names, which depend on what else a tab has opened. */
async function documentOf(editor) {
  const { document, model, images } = projectIn(editor);
  const contents = new Map();
  for (const [name, file] of images) contents.set(name, await contentsOf(file));
  const slots = setsOf(document.maps).flatMap(({ material, tile, slots }) =>
    Object.entries(slots).map(([slot, name]) => [[material, tile, slot].join(), contents.get(name)]),
  );
  const strokes = Object.values(document.maps.sculpt?.files ?? {}).map((name) => contents.get(name));
  return {
    ...document,
    name: projectName(editor),
    model: await Promise.all(model.map(contentsOf)),
    // Taking up a brush is not stored until it makes a stroke.
    maps: {
      ...document.maps,
      slots: Object.fromEntries(slots),
      sets: undefined,
      sculpt: strokes.length > 0 ? { ...document.maps.sculpt, strokes } : undefined,
    },
  };
}

/** What the library has been given to draw. */
function sceneOf({ viewport }) {
  const plain = (key, value) =>
    key === 'program' ? value.source : ArrayBuffer.isView(value) ? hash(value) : value;
  const surfaces = viewport.current.meshes.filter((mesh) => mesh instanceof TessellatedMesh);
  expect(surfaces).not.toHaveLength(0);
  return {
    pose: viewport.pose,
    settings: JSON.parse(
      JSON.stringify(
        surfaces.map((mesh) => mesh.settings),
        plain,
      ),
    ),
  };
}

test('heights on a script’s own meshes keep their colours, and are shaded whatever the material', async () => {
  const editor = await openTab();
  const script = `function createScene() {
    const scene = new BABYLON.Scene(engine);
    scene.useRightHandedSystem = true;
    new BABYLON.ArcRotateCamera('', 1, 1, 5, BABYLON.Vector3.Zero());
    BABYLON.MeshBuilder.CreateGround('Plain');
    BABYLON.MeshBuilder.CreateGround('Red').material = new BABYLON.PBRMaterial('Red');
    scene.getMaterialByName('Red').albedoColor.set(1, 0, 0);
    return scene;
  }`;
  editor.store.apply(typeCode('script', script));
  await runCode(editor);
  await pickMeshes(editor, ['Plain', 'Red']);
  await perform(editor, ['open', 'heights']);
  const normals = editor.viewport.current.meshes.map(({ settings }) => settings.displacement.normals);
  expect(normals).toEqual(['displaced', 'base']);
  expect(editor.sync.maps.notes).toEqual([expect.stringContaining('Only a PBRMaterial')]);
  const { albedoColor, invertNormalMapX, invertNormalMapY } = editor.viewport.scene.getMaterialByName('Red');
  // The glTF loader's flips for a right-handed scene.
  expect([albedoColor.asArray(), invertNormalMapX, invertNormalMapY]).toEqual([[1, 0, 0], false, true]);
});

const stateOf = async (editor) => ({ document: await documentOf(editor), scene: sceneOf(editor) });

/** Code from outside must show as it did for the sender, and wait for Run. */
async function runWithheld(reader, texts) {
  expect(reader.store.document.code).toEqual({});
  expect(['script', 'hooks'].map((tab) => shownText(reader.store.document, tab))).toEqual(texts);
  await runCode(reader);
  await settled(reader);
}

/** A slider's value may be in the text of the hooks or beside it. */
async function stateAfterRun(editor) {
  const { document, scene } = await stateOf(editor);
  const [script, hooks] = ['script', 'hooks'].map((tab) => shownText(editor.store.document, tab));
  for (const { hooks } of scene.settings) if (hooks) hooks.program = hooks.parameters = undefined;
  return { document: { ...document, code: { script, hooks }, parameters: undefined }, scene };
}

/** Opens the files one by one, together or as a zip, in an order that `deal` gives. */
async function handOver(reader, given, { order, packing }) {
  const shuffled = given
    .map((file, index) => [order[index % order.length], file])
    .sort(([a], [b]) => a - b)
    .map(([, file]) => file);
  if (packing === 'zip') {
    const entries = await Promise.all(
      shuffled.map(async (file, index) => [
        `${index}/${file.name}`,
        new Uint8Array(await file.arrayBuffer()),
      ]),
    );
    await openFiles(
      reader,
      given.length > 0 ? [new File([zipSync(Object.fromEntries(entries))], 'all.zip')] : [],
    );
  } else
    for (const batch of packing === 'together' ? [shuffled] : shuffled.map((file) => [file]))
      await openFiles(reader, batch);
}

const anyDelivery = fc.record({
  order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }),
  packing: fc.constantFrom('singly', 'together', 'zip'),
});

async function expectRestored(sender, delivery) {
  const reader = await openTab(null);
  const texts = ['script', 'hooks'].map((tab) => shownText(sender.store.document, tab));

  if (sender.autosave.id) {
    await reader.status.run(() => reader.autosave.restore({ id: sender.autosave.id }));
    await settled(reader);
    expect(await stateOf(reader)).toEqual(await stateOf(sender));
  }

  const project = projectIn(sender);
  const saved = new File([await writeProjectFile(project)], 'a.tessellation');
  const link = shareProject(sender);
  const told = sender.status.message?.text ?? '';
  await runCode(sender);
  await settled(sender);
  const sent = await stateAfterRun(sender);
  // The reader shares the sender's drafts, and so the name gets a number.
  const asSent = async (check) => {
    await runWithheld(reader, texts);
    const { document, scene } = await stateAfterRun(reader);
    expect(document.name.replace(/ \(\d+\)$/, '')).toBe(sent.document.name.replace(/ \(\d+\)$/, ''));
    check({ document: { ...document, name: sent.document.name }, scene });
  };

  await openFiles(reader, [saved]);
  await asSent((state) => expect(state).toEqual(sent));

  const { sculpt } = sent.document.maps;
  const strokes = Object.values(sculpt?.files ?? {});
  const named = [
    ...project.model,
    ...[...project.images].flatMap(([name, file]) => (strokes.includes(name) ? [] : file)),
  ];
  for (const { name } of named) expect(told).toContain(name);
  await reader.status.run(() => openLink(reader, link));
  expect([told, await settled(reader)].map((text) => /sculpted/.test(text))).toEqual([!!sculpt, !!sculpt]);
  await handOver(reader, named, delivery);
  await asSent((state) => {
    if (!sculpt) expect(state).toEqual(sent);
    else
      expect(state.document).toEqual({
        ...sent.document,
        maps: { ...sent.document.maps, sculpt: undefined },
      });
  });
}

const firstOf = (command, table) => Object.entries(table).map(([key, [value]]) => [command, key, value]);
const singly = { order: [5, 4, 3, 2, 1, 0], packing: 'singly' };
const code = [['typeHooks'], ['typeScript', 'Mine'], ['run'], ['slide', 2], ['typeScript', 'To do']];

/** Between them they change every field. */
const tours = [
  [['open', 'cage'], ['open', 'set'], ['open', 'maps by material'], ...firstOf('set', settings), ...code],
  [
    ['open', 'plate'],
    ['open', 'set'],
    ...firstOf('choose', mapChoices),
    ['choose', 'normalFormat', 'directx'],
    ['mask'],
    ['orbit', 1],
  ],
  [
    ['example', 'low-poly'],
    ['open', 'heights'],
    ...code,
    ['followOwnLink'],
    ['divide', 0.3],
    ['rename', '<b>é'],
  ],
  [['open', 'plate'], ['sculpt']],
  [
    ['runPlayground'],
    ['pick'],
    ['open', 'heights'],
    ['set', 'mode', 'edge'],
    ['orbit', -2],
    ['followOwnLink'],
  ],
];

test('a draft, a link with its files, and a project file each restore the whole state', async () => {
  const changed = new Set();
  const property = fc.asyncProperty(
    fc.array(anyStep, { minLength: 4, maxLength: 12 }),
    anyDelivery,
    async (steps, delivery) => {
      await reset();
      const sender = await openTab();
      const flat = ({ maps, ...rest }) => ({
        ...rest,
        maps,
        ...Object.fromEntries(Object.entries(maps).map(([key, value]) => [`maps.${key}`, value])),
      });
      const start = flat(sender.store.document);
      await perform(sender, ...steps);
      for (const [field, value] of Object.entries(flat(sender.store.document)))
        if (value !== undefined && JSON.stringify(value) !== JSON.stringify(start[field])) changed.add(field);
      await expectRestored(sender, delivery);
    },
  );
  const examples = tours.map((steps) => [steps, singly]);
  await fc.assert(property, {
    seed: 1,
    numRuns: examples.length + 8,
    examples,
    endOnFailure: true,
  });

  // A new field needs a step in user-steps.js, and a tour that takes it.
  const mapFields = Object.keys(documentFields.maps.pipe[1].entries).map((key) => `maps.${key}`);
  expect([...Object.keys(documentFields), ...mapFields].filter((field) => !changed.has(field))).toEqual([]);
});

describe('the files that a link names', () => {
  async function linkTo(...steps) {
    const sender = await openTab(steps[0][1] === 'heights' ? 'sculpt' : null);
    await perform(sender, ...steps, ['choose', 'invert', true], ['set', 'relief', { normals: 'displaced' }]);
    const [link, reader] = [shareProject(sender), await openTab()];
    await reader.status.run(() => openLink(reader, link));
    return [sender, reader];
  }
  const unnamed = async (editor) => ({ ...(await documentOf(editor)), name: undefined });

  test.each(['singly', 'together', 'zip'])(
    'come %s, in either order, and leave Invert and Normals',
    async (packing) => {
      for (const order of [
        [0, 1, 2],
        [2, 1, 0],
      ]) {
        const [sender, reader] = await linkTo(['open', 'cage'], ['open', 'heights']);
        expect(await settled(reader)).toContain('made with cage.obj, cage.mtl, and waves_height.png');
        await handOver(reader, [...files.cage, ...files.heights], { order, packing });
        expect([await settled(reader), await unnamed(reader)]).toEqual([undefined, await unnamed(sender)]);
        expect(reader.store.document).toMatchObject({
          maps: { invert: true },
          relief: { normals: 'displaced' },
        });
      }
    },
  );

  test('are still awaited after a reload and after an undo, and others are left out by name', async () => {
    const [sender, reader] = await linkTo(['open', 'plate'], ['open', 'heights']);
    await openFiles(reader, [...files.plate, files.set[1]]);
    expect(await settled(reader)).toMatch(/made with waves_height.png, .* does not use bark_color.png/);
    const reloaded = await openTab(null);
    await reloaded.status.run(() => reloaded.autosave.restore({ id: reader.autosave.id }));
    expect(await settled(reloaded)).toContain('made with waves_height.png');
    await perform(reloaded, ['open', 'heights'], ['travel', 'undo'], ['open', 'heights']);
    expect(await unnamed(reloaded)).toEqual(await unnamed(sender));
  });

  test('are told apart by size where two have one name', async () => {
    const [sender, reader] = await linkTo(
      ['open', 'heights'],
      ['open', 'other heights of that name'],
      ['choose', 'slots', { height: 'waves_height.png', roughness: 'waves_height.png (2)' }],
    );
    await perform(reader, ['open', 'other heights of that name'], ['open', 'heights']);
    expect(await unnamed(reader)).toEqual(await unnamed(sender));
  });

  test('need not all come, and a damaged one can be replaced', async () => {
    const [, reader] = await linkTo(['open', 'cage']);
    await openFiles(reader, [new File(['no mesh'], 'cage.obj')]);
    await reader.status.message.action.run();
    expect(await settled(reader)).toContain('Cannot open cage.obj');
    await openFiles(reader, [files.cage[0]]);
    await reader.status.message.action.run();
    expect(await settled(reader)).toContain('cage.obj opens without cage.mtl');
    expect(reader.store.document.maps.invert).toBe(true);
  });

  test('complete a link of format 1', async () => {
    const saved = new File([readFileSync('tests/fixtures/format-1.tessellation')], 'a.tessellation');
    const [{ model, images }, fromFile, reader] = [
      await readProjectFile(saved, tasks.unzip),
      await openTab(),
      await openTab(),
    ];
    await openFiles(fromFile, [saved]);
    await reader.status.run(() =>
      openLink(reader, readFileSync('tests/fixtures/format-1.link', 'utf8').trim()),
    );
    await handOver(reader, [...model, ...images.values()], singly);
    expect(await unnamed(reader)).toEqual({ ...(await unnamed(fromFile)), withheld: 'link' });
  });
});

test('a link that is passed on before its script has run keeps its camera', async () => {
  const editor = await openTab();
  await perform(editor, ['runPlayground'], ['orbit', -2]);
  const { pose } = editor.viewport;
  await perform(editor, ['followOwnLink']);
  editor.viewport.pose = { ...pose, radius: 3 };
  await perform(editor, ['followOwnLink'], ['run']);
  expect(editor.viewport.pose).toEqual(pose);
});

describe('drafts', () => {
  const namesIn = async (editor) => (await editor.autosave.list()).map(({ title }) => title).sort();
  const draftNamed = async (editor, name) =>
    (await editor.autosave.list()).find(({ title }) => title === name);
  const [change, undo] = [(layers) => ['set', 'parallaxLayers', layers], ['travel', 'undo']];
  const another = ['example', 'sculpt'];

  test('get distinct names, which their files take, and which an undo leaves', async () => {
    const editor = await openTab();
    const name = projectName(editor);
    await perform(editor, change(9));
    expect(fileStem(editor)).toBe('sculpt');
    await perform(editor, another, change(9), another, change(9), undo);
    expect(await namesIn(editor)).toEqual([name, `${name} (2)`, `${name} (3)`]);
    expect(fileStem(editor)).toBe(`${name} (3)`);
    await perform(editor, ['rename', ' My\nbowl? '], ['open', 'cage'], ['open', 'cage']);
    expect(await namesIn(editor)).toEqual([name, `${name} (2)`, 'My bowl?', 'cage', 'cage (2)'].sort());
  });

  test('an undo into another project goes on with its draft, under the name that it has by then', async () => {
    const editor = await openTab();
    await perform(editor, ['rename', 'First'], change(9), another, ['rename', 'Second']);
    const { id } = await draftNamed(editor, 'First');
    await editor.autosave.rename({ id }, 'Renamed');
    await perform(editor, undo, ['travel', 'redo'], undo, change(10));
    expect([await namesIn(editor), editor.autosave.id]).toEqual([['Renamed', 'Second'], id]);
    expect((await draftNamed(editor, 'Renamed')).json).toContain('"parallaxLayers":10');
  });

  test('a remark on the script as it opens does not start a second draft', async () => {
    const editor = await openTab();
    await perform(editor, ['rename', 'First'], ['runPlayground']);
    await pickMeshes(editor, ['Gone']);
    await perform(editor, another);
    await editor.status.run(async () => editor.autosave.restore(await draftNamed(editor, 'First')));
    expect(await settled(editor)).toContain('Gone');
    await perform(editor, change(10));
    expect(await namesIn(editor)).toEqual(['First']);
  });

  test('what another tab has written is neither written over, renamed nor deleted', async () => {
    const [editor, other] = [await openTab(), await openTab(null)];
    await perform(editor, ['rename', 'First'], another);
    const draft = await draftNamed(editor, 'First');
    await other.status.run(() => other.autosave.restore(draft));
    await perform(other, change(11));
    await expect(editor.autosave.rename(draft, 'Mine')).rejects.toThrow('open in another tab');
    await expect(editor.autosave.delete(draft)).rejects.toThrow('open in another tab');
    await perform(other, another);
    await perform(editor, undo);
    expect(await namesIn(editor)).toEqual(['First']);
    await perform(editor, change(12));
    expect(await namesIn(editor)).toEqual(['First', 'First (2)']);
    expect((await draftNamed(editor, 'First')).json).toContain('"parallaxLayers":11');
  });

  test('one that is deleted while open stays deleted, and one that was named is never pruned', async () => {
    const editor = await openTab();
    await perform(editor, ['rename', 'Kept'], ['open', 'plate']);
    await editor.autosave.delete(await draftNamed(editor, projectName(editor)));
    await perform(editor, ['orbit', 1]);
    expect(await namesIn(editor)).toEqual(['Kept']);
    for (let count = 0; count < 14; count++)
      await writeDraft(`later ${count}`, 'Clay', projectIn(editor), true);
    await perform(editor, another, change(9));
    expect(await namesIn(editor)).toHaveLength(1 + 12);
    expect(await namesIn(editor)).toContain('Kept');
  });
});
