import { mkdtempSync, openAsBlob, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { literal } from '../../src/editor/as-code/literal.ts';
import { builtInCode, shownText, withCodeWithheld } from '../../src/editor/state/code.ts';
import { examples } from '../../src/editor/state/examples.ts';
import { completed, FORMAT_VERSION, readDocument, writeDocument } from '../../src/io/project/format.ts';
import { readLink, writeLink } from '../../src/editor/project/link.ts';
import { distinctName, safeStem, tidyName } from '../../src/editor/project/name.ts';
import { readProjectFile, writeProjectFile } from '../../src/io/project/project-file.ts';
import { keptCopy, pathOf, withPath } from '../../src/io/read/side-files.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { documentOf } from '../support/scripts.js';

const readFile = (contents) => readProjectFile(new File([contents], 'a.tessellation'), tasks.unzip);
const stored = (document, version = FORMAT_VERSION) =>
  JSON.stringify({ format: 'babylon-tessellation', version, document });
const linkTo = (json) => `#project=${deflateSync(json).toString('base64url')}`;
const plain = (value) => JSON.parse(JSON.stringify(value));

test.each(Array.from({ length: FORMAT_VERSION }, (_, i) => i + 1))(
  'format %i still opens',
  async (version) => {
    const { document, model, images } = await readFile(
      readFileSync(`tests/fixtures/format-${version}.tessellation`),
    );
    expect(document).toMatchObject({
      model: 'tetrahedron.obj',
      mode: 'fixed',
      densities: { fixed: { density: { mode: 'fixed', factor: 3 } } },
      maps: { slots: { height: 'ribs.png' } },
      code: { hooks: expect.stringContaining('factor + extra') },
      parameters: { extra: 1 },
    });
    expect(await model[0].text()).toContain('f 1 3 2');
    expect([...images.keys()]).toEqual(['ribs.png']);

    const link = readFileSync(`tests/fixtures/format-${version}.link`, 'utf8').trim();
    const { project } = await readLink(link);
    expect(project.document).toMatchObject({ code: document.code, densities: document.densities });
    expect(project.document.awaited).toEqual([
      { name: 'tetrahedron.obj' },
      { name: 'ribs.png', slot: 'height' },
    ]);
  },
);

test.each(examples)('$name: its document is stored whole', ({ name }) => {
  const document = documentOf(name);
  expect(plain(readDocument(writeDocument(document)))).toEqual(plain(document));
});

test.each([
  ['camera', { target: [0, 0, 0], alpha: 0, beta: 1, radius: NaN }],
  ['relief', { scale: 1, tiling: Float32Array.of(2, 2) }],
  ['densities', { fixed: { density: { mode: 'fixed', factor: Infinity } } }],
])('a script’s %s that JSON cannot hold does not cost the rest', (key, value) => {
  const document = documentOf('star', { code: { script: '// Mine' }, [key]: value });
  expect(readDocument(writeDocument(document))).toEqual({ ...document, [key]: undefined });
});

test('a file that is kept can be read after it has changed on disk', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'kept-'));
  const path = join(folder, 'a.obj');
  writeFileSync(path, 'first');
  const chosen = withPath(new File([await openAsBlob(path)], 'a.obj'), 'parts/a.obj');
  const kept = await keptCopy(chosen);
  rmSync(folder, { recursive: true });
  await expect(chosen.text()).rejects.toThrow();
  expect([await kept.text(), pathOf(kept)]).toEqual(['first', 'parts/a.obj']);
});

test('a link and a file carry any text', async () => {
  const property = fc.asyncProperty(fc.string({ unit: 'binary' }), async (script) => {
    const document = documentOf('star', { code: { script } });
    expect((await readLink(writeLink(document))).project.document.code).toEqual({ script });
    const file = await writeProjectFile({ document, model: [], images: new Map() });
    expect((await readFile(file)).document.code).toEqual({ script });
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each([
  ['cut short', stored({ example: 'star' }).slice(0, -3), /damaged or cut short/],
  ['other JSON', '{ "asset": {} }', /not a project/],
  ['null', 'null', /not a project/],
  ['newer', stored({ example: 'star' }, FORMAT_VERSION + 1), /newer editor, in format/],
  ['too long', stored({ example: 'star', code: { script: ' '.repeat(1e6) } }), /limit of 1,000,000/],
  ['of nothing', stored({}), /Name an example or a model/],
  ['of an unknown example', stored({ example: 'constructor' }), /document\.example/],
  ['with code that is no text', stored({ example: 'star', code: { script: [] } }), /document\.code\.script/],
  ['with half a camera', stored({ example: 'star', camera: { target: [0, 0, 0] } }), /camera\.alpha/],
  [
    'with a bad density',
    stored({ example: 'star', densities: { edge: { density: { mode: 'edge', pixels: -1 } } } }),
    /pixels/,
  ],
])('a document that is %s is refused, as a link and as a file', async (_, json, message) => {
  await expect(readLink(linkTo(json))).rejects.toThrow(message);
  await expect(readFile(zipSync({ 'project.json': strToU8(json) }))).rejects.toThrow(message);
});

test('a link that unpacks to far more than the limit is refused', async () => {
  await expect(readLink(linkTo(Buffer.alloc(5e7, ' ')))).rejects.toThrow(/limit/);
});

test('a file that lacks one of its assets is refused', async () => {
  const json = stored({ example: 'star', maps: { slots: { height: 'gone.png' } } });
  await expect(readFile(zipSync({ 'project.json': strToU8(json) }))).rejects.toThrow('gone.png is missing');
});

test('what a document lacks comes from its example', () => {
  const starting = documentOf('rock');
  const document = completed(
    readDocument(stored({ example: 'rock', relief: { scale: 2 }, later: 1 })),
    starting,
  );
  expect(document).toEqual({ ...starting, relief: { ...starting.relief, scale: 2 } });
});

describe('code from outside', () => {
  test.each(['code', 'edits'])('is shown and does not run, from a document’s %s', (field) => {
    const own = { script: 'alert(1)', hooks: 'override a = 1;' };
    const document = withCodeWithheld(documentOf('ocean', { [field]: own }), 'link');
    expect([document.code, document.withheld]).toEqual([{}, 'link']);
    expect([shownText(document, 'script'), shownText(document, 'hooks')]).toEqual([own.script, own.hooks]);
  });

  test.each([["' + ran() + '"], [['ran()']], [{ 'a: ran(), b': 1 }]])(
    'cannot hide in the setting %j, for Copy as code',
    async (ignoreLens) => {
      const density = { mode: 'edge', pixels: 9, ignoreLens };
      const link = linkTo(stored({ example: 'star', mode: 'edge', densities: { edge: { density } } }));
      const document = completed((await readLink(link)).project.document, documentOf('star'));
      const settings = literal(document.densities.edge);
      expect(new Function(`return ${settings}`)().density).toEqual(density);
    },
  );

  test('is trusted if it is the example’s, whatever the sliders say', () => {
    const changes = { code: builtInCode('ocean'), parameters: { speed: 1.5 }, withheld: 'hang' };
    const document = withCodeWithheld(documentOf('ocean', changes), 'link');
    expect([document.edits, document.withheld]).toEqual([{}, undefined]);
    expect(shownText(document, 'hooks')).toContain('override speed = 1.5; // 0 to 2');
  });
});

describe('a name', () => {
  test.each([
    ['Bowl (2)', 'Bowl (2)'],
    ['../a/b:c?.', 'a-b-c'],
    ['.hidden\u202Egpj', 'hidden gpj'],
    ['NUL.txt', 'NUL_.txt'],
    ['***', 'project'],
    ['😀'.repeat(80), '😀'.repeat(50)],
  ])('%j is %j on a disk', (name, stem) => expect(safeStem(name)).toBe(stem));

  test('that is taken gets a number, however long it is', () => {
    expect(distinctName('Rock (2)', ['Rock', 'Rock (2)', 'Rock (3)'])).toBe('Rock (4)');
    const long = tidyName('x'.repeat(500));
    expect(tidyName(distinctName(long, [long]))).toMatch(/^x+ \(2\)$/);
  });
});
