// Loading a page costs more than all that is done with it, so five loads serve every check. tests/playground/kept.test.js
// has those that need no browser.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import axe from 'axe-core';
import { encode } from 'fast-png';
import { strToU8, zipSync } from 'fflate';
import { changedShare, useEditor } from '../support/use-editor.js';

const openPage = useEditor();

const open = (address, options) => openPage(address, { width: 1024, height: 440 }, options);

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

const recordsIn = ({ page }, ...names) =>
  page.evaluate(async ([name, store]) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open(name));
    const records = await result(database.transaction(store).objectStore(store).getAll());
    database.close();
    return records;
  }, names);

/** The text of each draft that the profile keeps, by its id. */
async function draftsOf(editor) {
  const records = await recordsIn(editor, 'babylon-tessellation', 'drafts');
  return Object.fromEntries(records.flatMap(({ id, json }) => (id ? [[id, json]] : [])));
}

/** Until then, an end of the page would be blamed on code that has just started. */
async function untilUnmarked(editor) {
  while ((await recordsIn(editor, 'babylon-tessellation hangs', 'marks')).length > 0)
    await editor.page.waitForTimeout(50);
}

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

/** Presses keys that hang the page, and closes it after a while. */
async function hangBy({ page }, keys, milliseconds = 0) {
  const hanging = page.waitForEvent('console', (message) => message.text() === 'hanging');
  page.keyboard.press(keys).catch(() => {});
  await hanging;
  await setTimeout(milliseconds);
  await page.close();
}

/** Goes to another entry of the tab's history, or to a fragment as if it were pasted over the address. */
async function go(editor, where) {
  await editor.page.evaluate(
    (where) =>
      new Promise((resolve) => {
        addEventListener('popstate', () => resolve(), { once: true });
        if (typeof where === 'number') history.go(where);
        else location.assign(where);
      }),
    where,
  );
  return editor.settled();
}

const [BACK, FORWARD] = [-1, 1];
const NAME = 'Ribs: <b>é';
const ribs = file(
  'ribs.png',
  encode({ width: 8, height: 8, data: new Uint8Array(8 * 8).map((_, i) => 255 * (i % 2)), channels: 1 }),
);
const lookOf = async (editor) => ({ triangles: await editor.triangles(), picture: await editor.picture() });

async function expectLook(editor, { triangles, picture }) {
  expect([await editor.triangles(), changedShare(picture, await editor.picture())]).toEqual([triangles, 0]);
}

async function expectWithheld(editor, reason) {
  expect([await flagOf(editor), await bannerOf(editor)]).toEqual([
    undefined,
    expect.stringContaining(reason),
  ]);
}

async function zoom(editor) {
  await editor.page.locator('#scene').hover();
  await editor.page.mouse.wheel(0, -200);
  await editor.page.waitForSelector('[data-state=loading]');
  await editor.settled();
}

function blockStorage() {
  for (const name of ['localStorage', 'indexedDB']) {
    Object.defineProperty(globalThis, name, {
      get() {
        throw new DOMException('Access is denied for this document.', 'SecurityError');
      },
    });
  }
}

/** Returns three links and a file, with what each should show. */
async function authorWithoutStorage() {
  const author = await open('?example=star&code=scene', { before: blockStorage });
  expect(await author.choose('Mode', 'Vertices only')).toBe('ready');
  expect(await author.triangles()).toBe(20);
  expect(await author.message()).toMatch(/will not survive a reload.* blocks this page’s storage/);

  const shared = async () => ({ ...(await lookOf(author)), link: await share(author) });
  await author.choose('Mode', 'Edge length');
  await author.type('Edge length', 15);
  await zoom(author);
  const star = await shared();

  await author.write('Shader', HOOKS);
  await author.write('Scene', SCRIPT);
  expect([await author.press('ControlOrMeta+Enter'), await author.message()]).toEqual([
    'ready',
    expect.stringMatching(/^$|will not survive/),
  ]);
  const box = await shared();
  expect(box.triangles).not.toBe(star.triangles);

  await author.openFiles(ribs);
  await author.type('Height', 0.3);
  const upright = await author.picture();
  await author.toggle('Invert');
  await author.page.getByLabel('Project name').fill(NAME);
  await author.press('Enter');
  const ribbed = await shared();
  for (const other of [box.picture, upright])
    expect(changedShare(other, ribbed.picture)).toBeGreaterThan(0.01);
  expect(await author.message()).toContain('A link cannot carry ribs.png');
  const [download] = await Promise.all([author.page.waitForEvent('download'), author.pick('File', 'Save')]);
  const saved = file(download.suggestedFilename(), readFileSync(await download.path()));
  expect([saved.name, await author.page.title()]).toEqual([
    'Ribs- -b-é.tessellation',
    expect.stringContaining(NAME),
  ]);
  await author.page.close();
  return { star, box, ribbed, saved };
}

async function fullStorageIsReported(reader) {
  // Before any write, since the browser then goes by the quota that it last saw.
  const { page } = reader;
  const [session, { origin }] = [await page.context().newCDPSession(page), new URL(page.url())];
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await reader.type('Edge length', 30);
  await page.getByText('The browser’s storage is full').waitFor();
  await session.send('Storage.overrideQuotaForOrigin', { origin });
}

async function otherProjectsLeaveTheDraft(reader, { star, box }) {
  const drafts = await draftsOf(reader);
  expect(Object.values(drafts).join()).toContain('globalThis.flag');
  expect(await go(reader, box.link.hash.slice(0, -40))).toBe('error');
  expect(await reader.message()).toContain('Cannot open the link: it is damaged or cut short');
  const newer = zipSync({ 'project.json': strToU8('{ "format": "babylon-tessellation", "version": 99 }') });
  expect(await reader.openFiles(file('newer.tessellation', newer))).toBe('error');
  expect(await reader.message()).toContain('newer.tessellation: it is from a newer editor');
  expect(await reader.triangles()).toBe(box.triangles);

  // Settings and the camera are data, and need no Run.
  expect([await go(reader, star.link.hash), await bannerOf(reader)]).toEqual(['ready', '']);
  await expectLook(reader, star);
  await reader.type('Edge length', 30);
  expect(await draftsOf(reader)).toMatchObject(drafts);

  // Nor does an undo into another project of the same example write over a draft, or add one.
  const both = await draftsOf(reader);
  await reader.click('Undo');
  const undone = await draftsOf(reader);
  expect(undone).not.toEqual(both);
  await reader.click('Undo');
  expect(await reader.triangles()).toBe(box.triangles);
  const own = await reader.page.evaluate(() => history.state.draft);
  expect(await draftsOf(reader)).toEqual({ ...undone, [own]: expect.stringContaining('globalThis.flag') });
}

async function backAndForwardRunNoLink(reader, { box, ribbed }) {
  await go(reader, ribbed.link.hash);
  expect(await go(reader, BACK)).toBe('ready');
  await expectLook(reader, box);
  await reader.page.evaluate(() => delete globalThis.flag);
  await go(reader, FORWARD);
  await expectWithheld(reader, 'link');
  expect(await reader.page.title()).toContain(NAME);

  expect(await reader.message()).toContain('This link was made with ribs.png');
  await reader.openFiles(ribs);
  await reader.click('Run');
  await expectLook(reader, ribbed);
}

async function aFileCarriesEverything(reader, { saved, ribbed }) {
  await reader.page.evaluate(() => delete globalThis.flag);
  expect(await reader.openFiles(saved)).toBe('ready');
  await expectWithheld(reader, 'file');
  await reader.click('Run');
  await expectLook(reader, ribbed);
}

async function draftsAreRenamedAndDeletedByKeys({ page }) {
  const draft = (name) => page.getByRole('button', { name: new RegExp(`^${name}, `) });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole('button', { name: 'Examples' }).press('Enter');
  expect(await page.locator('#gallery :is(button, a)').first().textContent()).toBe(`${NAME} (2) Open now`);
  await draft(NAME).focus();
  await press('Tab', 'Enter', 'x', 'Escape', 'Tab', 'Enter', 'B', 'Enter');
  await draft('B').and(page.locator(':focus')).waitFor();
  await press('Tab', 'Tab', 'Enter');
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run('[role=dialog]'));
  expect(violations.map(({ id }) => id)).toEqual([]);
  await press('Shift+Tab', 'Enter');
  await page.locator('#gallery li:first-child :focus').waitFor();
  expect(Object.values(await draftsOf({ page })).filter((json) => json.includes('ribs.png'))).toHaveLength(1);
  await press('Escape');
}

/** It hangs both tabs, and returns the script that the second ran. */
async function hangsAreHeldBack(first, second) {
  expect(await first.openFiles('tests/fixtures/format-1.tessellation')).toBe('ready');
  expect(await first.click('Run')).toBe('ready');
  const [look, drafts] = [await lookOf(first), await draftsOf(first)];
  // The file's tetrahedron has a factor of 3, which its hook raises to 4.
  expect(look.triangles).toBe(4 * 24);

  // A second tab shows the same draft, with its files, and saves its own.
  await second.page.bringToFront();
  await second.click('Examples');
  await second.page.getByRole('button', { name: /^tetrahedron, / }).click();
  await second.settled();
  await expectLook(second, look);
  await second.type('Factor', 1);
  expect(await second.triangles()).toBe(4 * 6);
  expect(await draftsOf(second)).toMatchObject(drafts);

  // The first tab hangs as its script runs, and the second opens that draft.
  const working = await second.read('Scene');
  await first.page.bringToFront();
  await first.write('Scene', HANG);
  await hangBy(first, 'ControlOrMeta+Enter');
  await second.click('Examples');
  await second.page.getByRole('button', { name: /^tetrahedron, / }).click();
  await second.settled();
  await expectWithheld(second, 'hung');
  expect(await second.read('Scene')).toBe(HANG);

  // This script runs well, and hangs the page later.
  const script = `${working}globalThis.flag = true;\naddEventListener('keyup', ({ key }) => { if (key === 'F2') { ${HANG} } });`;
  await second.write('Scene', script);
  expect(await second.press('ControlOrMeta+Enter')).toBe('ready');
  await untilUnmarked(second);
  await hangBy(second, 'F2', 1000);
  return script;
}

async function anIdleEndIsNoHang(editor) {
  await editor.click('Run');
  await zoom(editor);
  await editor.write('Shader', `${HOOKS}\n// To do`);
  const look = await lookOf(editor);
  await untilUnmarked(editor);
  // A browser that the system ends tells the page nothing.
  await editor.page.evaluate(() => (globalThis.endsUnannounced = true));
  await editor.page.reload();
  expect([await editor.settled(), await flagOf(editor), await bannerOf(editor)]).toEqual(['ready', true, '']);
  await expectLook(editor, look);
  expect(await editor.read('Shader')).toBe(`${HOOKS}\n// To do`);
}

test('projects outlast links, files, other tabs, failing storage and hangs, and code from outside waits for Run', async () => {
  const sent = await authorWithoutStorage();

  // In a fresh profile the link's code is shown, and neither a setting, an undo nor a new load runs it.
  const reader = await open(sent.box.link.search + sent.box.link.hash);
  const profile = reader.page.context();
  await expectWithheld(reader, 'Scene and Shader came from a link, and has not run');
  expect(await reader.read('Scene')).toBe(SCRIPT);
  await fullStorageIsReported(reader);
  await reader.click('Undo');
  await expectWithheld(reader, 'link');
  await draftsOf(reader);
  const second = await open('?code=scene', { profile });
  await expectWithheld(second, 'link');

  // A tab behind another is not always painted.
  await reader.page.bringToFront();
  expect(await reader.click('Run')).toBe('ready');
  expect([await flagOf(reader), await bannerOf(reader)]).toEqual(['é ✓', '']);
  await expectLook(reader, sent.box);
  await otherProjectsLeaveTheDraft(reader, sent);
  await backAndForwardRunNoLink(reader, sent);
  await aFileCarriesEverything(reader, sent);
  await draftsAreRenamedAndDeletedByKeys(reader);

  const script = await hangsAreHeldBack(reader, second);
  const before = () =>
    addEventListener('pagehide', (event) => globalThis.endsUnannounced && event.stopImmediatePropagation());
  const third = await open('?code=scene', { profile, before });
  await expectWithheld(third, 'hung');
  expect(await third.read('Scene')).toBe(script);
  await anIdleEndIsNoHang(third);
}, 900_000);
