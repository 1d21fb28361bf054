import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { strToU8, zipSync } from 'fflate';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const size = { width: 1024, height: 440 };

const SCRIPT = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
globalThis.flag = 'é ✓';
await TessellatedMesh.create(MeshBuilder.CreateBox('Box', {}, scene), settings());
`;
const HANG = "console.log('hanging'); for (;;);";
const HOOKS = 'fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return 2 * factor; }';

const file = (name, contents) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(contents),
});
const flagOf = ({ page }) => page.evaluate(() => globalThis.flag);
const bannerOf = ({ page }) => page.locator('#code-banner').textContent();

/** The text of each draft that the profile keeps, by its id. */
const draftsOf = ({ page }) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('babylon-tessellation'));
    const records = await result(database.transaction('drafts').objectStore('drafts').getAll());
    database.close();
    return Object.fromEntries(records.flatMap(({ id, json }) => (id ? [[id, json]] : [])));
  });

async function share(editor) {
  // The test id works while its menu is closed.
  await editor.page.evaluate(() => navigator.clipboard.writeText(''));
  await editor.page.getByTestId('share').dispatchEvent('click');
  await editor.page.waitForFunction(() => location.hash);
  await editor.page.getByText('The link is in the clipboard').waitFor();
  const link = await editor.page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(editor.page.url());
  return new URL(link);
}

/** Presses keys that hang the page, and closes it. */
async function hangBy({ page }, keys) {
  const hanging = page.waitForEvent('console', (message) => message.text() === 'hanging');
  page.keyboard.press(keys).catch(() => {});
  await hanging;
  await page.close();
}

/** As if it were pasted over the address. */
async function follow(editor, fragment) {
  await editor.page.evaluate(
    (hash) =>
      new Promise((onhashchange) => Object.assign(globalThis, { onhashchange, location: hash })).then(
        () => {},
      ),
    fragment,
  );
  return editor.settled();
}

test('a project survives a reload, a link and a file, and code from outside waits for Run', async () => {
  const author = await open('?example=star&mode=edge', size);
  await author.type('Edge length', 15);
  await author.page.locator('#scene').hover();
  await author.page.mouse.wheel(0, -200);
  await author.page.waitForSelector('[data-state=loading]');
  await author.settled();
  const [starLink, starTriangles, star] = [
    await share(author),
    await author.triangles(),
    await author.picture(),
  ];

  await author.write('Shader', HOOKS);
  await author.write('Scene', SCRIPT);
  expect(await author.press('ControlOrMeta+Enter')).toBe('ready');
  const [link, triangles, picture] = [await share(author), await author.triangles(), await author.picture()];
  expect(triangles).not.toBe(starTriangles);

  // A reload runs the user's own code again, and keeps what has not run.
  await author.write('Shader', `${HOOKS}\n// To do`);
  await author.page.reload();
  expect([await author.settled(), await author.triangles()]).toEqual(['ready', triangles]);
  expect(changedShare(picture, await author.picture())).toBe(0);
  expect(await author.read('Shader')).toBe(`${HOOKS}\n// To do`);

  // In a fresh profile the link's code is shown, and neither a setting nor an undo runs it.
  const reader = await open(link.search + link.hash, size);
  expect(await bannerOf(reader)).toContain('Scene and Shader came from a link, and has not run');
  expect(await reader.read('Scene')).toBe(SCRIPT);
  await reader.type('Edge length', 30);
  await reader.click('Undo');
  await reader.page.reload();
  await reader.settled();
  expect([await flagOf(reader), await bannerOf(reader)]).toEqual([
    undefined,
    expect.stringContaining('link'),
  ]);
  expect(await reader.click('Run')).toBe('ready');
  expect([await flagOf(reader), await bannerOf(reader), await reader.triangles()]).toEqual([
    'é ✓',
    '',
    triangles,
  ]);
  expect(changedShare(picture, await reader.picture())).toBe(0);

  // Neither what is refused nor another link touches the draft.
  const drafts = await draftsOf(reader);
  expect(Object.values(drafts).join()).toContain('globalThis.flag');
  expect(await follow(reader, link.hash.slice(0, -40))).toBe('error');
  expect(await reader.message()).toContain('Cannot open the link: it is damaged or cut short');
  const newer = zipSync({ 'project.json': strToU8('{ "format": "babylon-tessellation", "version": 99 }') });
  expect(await reader.openFiles(file('newer.tessellation', newer))).toBe('error');
  expect(await reader.message()).toContain('newer.tessellation: it is from a newer editor');
  expect(await reader.triangles()).toBe(triangles);

  // Settings and the camera are data, and need no Run.
  expect(await follow(reader, starLink.hash)).toBe('ready');
  expect([await bannerOf(reader), await reader.triangles()]).toEqual(['', starTriangles]);
  expect(changedShare(star, await reader.picture())).toBe(0);
  await reader.type('Edge length', 30);
  expect(await draftsOf(reader)).toMatchObject(drafts);

  // Nor does an undo into another project of the same example.
  const both = await draftsOf(reader);
  await reader.click('Undo');
  const undone = await draftsOf(reader);
  expect(undone).not.toEqual(both);
  await reader.click('Undo');
  expect(await reader.triangles()).toBe(triangles);
  expect(await draftsOf(reader)).toMatchObject(undone);

  // A link says what it cannot carry, and a file carries it.
  const data = new Uint8Array(8 * 8).map((_, i) => 255 * (i % 2));
  await author.click('Run');
  await author.openFiles(file('ribs.png', encode({ width: 8, height: 8, data, channels: 1 })));
  const ribbed = await author.picture();
  expect(changedShare(picture, ribbed)).toBeGreaterThan(0.01);
  await share(author);
  expect(await author.message()).toContain('A link cannot carry ribs.png');
  const [download] = await Promise.all([author.page.waitForEvent('download'), author.pick('File', 'Save')]);

  await reader.page.evaluate(() => delete globalThis.flag);
  const saved = file(download.suggestedFilename(), readFileSync(await download.path()));
  expect(await reader.openFiles(saved)).toBe('ready');
  expect([await flagOf(reader), await bannerOf(reader)]).toEqual([
    undefined,
    expect.stringContaining('file'),
  ]);
  await reader.click('Run');
  expect(changedShare(ribbed, await reader.picture())).toBe(0);
}, 400_000);

test('a draft keeps its files, and outlasts full storage, a second tab and a hang', async () => {
  const first = await open('?example=star', size);
  const profile = first.page.context();
  // Before any write, since the browser then goes by the quota that it last saw.
  const [session, { origin }] = [await profile.newCDPSession(first.page), new URL(first.page.url())];
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await first.type('Poke length', 0.5);
  await first.page.getByText('The browser’s storage is full').waitFor();
  await session.send('Storage.overrideQuotaForOrigin', { origin });

  expect(await first.openFiles('tests/fixtures/format-1.tessellation')).toBe('ready');
  expect(await first.click('Run')).toBe('ready');
  const [triangles, picture, drafts] = [
    await first.triangles(),
    await first.picture(),
    await draftsOf(first),
  ];
  // The file's tetrahedron has a factor of 3, which its hook raises to 4.
  expect(triangles).toBe(4 * 24);

  // A second tab starts from the same draft, and saves its own.
  const second = await open('', size, { profile });
  expect(changedShare(picture, await second.picture())).toBe(0);
  await second.type('Factor', 1);
  expect(await second.triangles()).toBe(4 * 6);
  expect(await draftsOf(second)).toMatchObject(drafts);

  // The first tab hangs as its script runs, and the second opens that draft.
  const working = await second.read('Scene');
  await first.write('Scene', HANG);
  await hangBy(first, 'ControlOrMeta+Enter');
  await second.click('Examples');
  await second.page.getByRole('button', { name: /^tetrahedron.obj, / }).click();
  await second.settled();
  expect([await second.read('Scene'), await bannerOf(second)]).toEqual([
    HANG,
    expect.stringContaining('hung'),
  ]);

  // This script runs well, and hangs the page later.
  const script = `${working}globalThis.flag = true;\naddEventListener('keyup', ({ key }) => { if (key === 'F2') { ${HANG} } });`;
  await second.write('Scene', script);
  expect(await second.press('ControlOrMeta+Enter')).toBe('ready');
  await draftsOf(second);
  await hangBy(second, 'F2');

  const third = await open('', size, { profile });
  expect([await flagOf(third), await bannerOf(third)]).toEqual([undefined, expect.stringContaining('hung')]);
  expect(await third.read('Scene')).toBe(script);
}, 400_000);

test('blocked storage is reported, and the editor works without it', async () => {
  const before = () => {
    for (const name of ['localStorage', 'indexedDB']) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException('Access is denied for this document.', 'SecurityError');
        },
      });
    }
  };
  const editor = await open('?example=star', { width: 720, height: 360 }, { before });
  // The Inspector's list of extensions does not catch it.
  expect(editor.faults.splice(0)).toHaveLength(1);
  expect(await editor.choose('Mode', 'Vertices only')).toBe('ready');
  expect(await editor.triangles()).toBe(20);
  expect(await editor.message()).toMatch(/will not survive a reload.* blocks this page’s storage/);
});
