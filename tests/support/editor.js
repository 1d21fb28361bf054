import { chromium } from 'playwright-core';
import { serveFolder } from '../../bin/serve-folder.js';

// The page's own text and boxes are painted faster by the CPU than through a software adapter.
const SOFTWARE_FLAGS = ['--use-angle=swiftshader', '--disable-gpu-rasterization'];
export const WEBGL_FLAGS = [...SOFTWARE_FLAGS, '--enable-unsafe-swiftshader'];
export const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  ...SOFTWARE_FLAGS,
];
// A browser would otherwise take these from the machine.
const MACHINE = { colorScheme: 'dark', locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce' };
/** A software adapter pays for each pixel, and for each triangle, of which most modes make more in a higher window. */
export const SMALL = { width: 720, height: 400 };
// The site must work under any path.
const BASE = '/some/path/';

/** A page of the editor, driven as a user drives it. */
export class EditorPage {
  /** Console errors and warnings, which is where WebGPU's validation errors go, and requests to other hosts. */
  faults = [];

  constructor(page, origin) {
    this.page = page;
    page.setDefaultTimeout(170_000);
    page.on('pageerror', (error) => this.faults.push(error.stack));
    page.on('console', (message) => {
      const fromInspectorStyles = message.text().includes("'slider-vertical'");
      if (['error', 'warning'].includes(message.type()) && !fromInspectorStyles)
        this.faults.push(message.text());
    });
    page.on('request', (request) => {
      if (![origin, 'blob:', 'data:'].some((start) => request.url().startsWith(start)))
        this.faults.push(`Requested ${request.url()}`);
    });
  }

  /** Resolves to the state in which the editor came to rest. */
  async settled() {
    const state = await this.page.waitForFunction(
      () => document.body.dataset.state !== 'loading' && document.body.dataset.state,
      undefined,
      { polling: 100 },
    );
    return state.jsonValue();
  }

  async triangles() {
    return Number((await this.page.getByTestId('triangles').textContent()).replaceAll(',', ''));
  }

  message() {
    return this.page.getByTestId('message').textContent();
  }

  /** What matches `control` in the panel's line of this label, folded or not. */
  line(label, control) {
    return this.page.locator(`[data-editor-pane] [data-line="${label}"]`).locator(control);
  }

  /** Opens the section that a control is in, if that is folded. */
  async unfold(control) {
    await control.evaluate((element) => element.closest('details:not([open])')?.firstElementChild.click());
    return control;
  }

  async choose(label, option) {
    if (label === 'Mode') {
      await this.page.getByRole('radiogroup', { name: label }).getByLabel(option, { exact: true }).click();
    } else {
      await (await this.unfold(this.line(label, '[role=combobox]'))).click();
      await this.page.getByRole('option', { name: option, exact: true }).click();
    }
    return this.settled();
  }

  async type(label, value) {
    const input = await this.unfold(this.line(label, 'input:not([type=range])'));
    await input.fill(String(value));
    await input.press('Enter');
    await input.blur();
    return this.settled();
  }

  /** A switch of the panel, or Compare or Wireframe on the scene. */
  async toggle(label) {
    if (['Compare', 'Wireframe'].includes(label)) return this.click(label);
    await (await this.unfold(this.line(label, '[role=switch]'))).click();
    return this.settled();
  }

  async showCode() {
    if (await this.page.locator('#code-pane').isHidden()) await this.click('Code');
  }

  async openFiles(files) {
    await this.page.getByTestId('open-files').setInputFiles(files);
    return this.settled();
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    return this.settled();
  }

  async click(name) {
    if (name === 'Run') await this.showCode();
    await this.page.getByRole('button', { name, exact: true }).click();
    return this.settled();
  }

  /** Clicks an item in one of the header's menus. It does not wait, since some start a long task. */
  async pick(menu, item) {
    await this.page.getByRole('button', { name: menu, exact: true }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  /** Pastes over the whole of a tab of the code pane, and leaves the focus there. */
  async write(tab, text) {
    await this.showCode();
    await this.page.getByRole('tab', { name: tab }).click();
    await this.page.locator('.view-lines').click();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+V');
  }

  /** The whole text of a tab, of which the page holds only the visible lines. */
  async read(tab) {
    await this.showCode();
    await this.page.getByRole('tab', { name: tab }).click();
    await this.page.locator('.view-lines').click();
    for (const keys of ['ControlOrMeta+A', 'ControlOrMeta+C', 'Escape']) await this.page.keyboard.press(keys);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** A PNG of the scene, without the labels over it. */
  picture() {
    return this.page.locator('#scene').screenshot({ style: '#labels { opacity: 0 }' });
  }
}

/** In the page. Monaco's compiler takes many seconds over Babylon's declarations, which only completion needs. */
function withoutDeclarations() {
  const { fetch } = globalThis;
  globalThis.fetch = async (...input) =>
    String(input[0]).endsWith('/declarations.json') ? Response.json({}) : fetch(...input);
}

/** Serves a built editor on loopback, and starts a browser with a software adapter. */
export async function launchEditor(folder = 'dist/editor', args = WEBGPU_FLAGS) {
  const server = await serveFolder(folder, 0, BASE);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
  return {
    /**
     * In a fresh profile, or as another tab of `profile`. The function `before` runs ahead of the page's scripts. Only with
     * `completes` does the code pane know Babylon.
     */
    async open(
      query = '',
      viewport = { width: 900, height: 640 },
      { profile, before, hasTouch, completes } = {},
    ) {
      const permissions = ['clipboard-read', 'clipboard-write'];
      profile ??= await browser.newContext({ viewport, permissions, hasTouch, ...MACHINE });
      const editor = new EditorPage(await profile.newPage(), origin);
      if (!completes) await editor.page.addInitScript(withoutDeclarations);
      if (before) await editor.page.addInitScript(before);
      await editor.page.goto(origin + BASE + query);
      await editor.settled();
      return editor;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
