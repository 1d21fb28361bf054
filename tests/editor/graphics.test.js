import { readFileSync } from 'node:fs';
import { buildEditor } from '../support/build-editor.js';
import { dataPath, testWithData } from '../support/data.js';
import { launchEditor, WEBGL_FLAGS, WEBGPU_FLAGS } from '../support/editor.js';
import { changedShare } from '../support/use-editor.js';

const size = { width: 760, height: 400 };
const apps = [];
let gpu, gl;

/** As in a browser whose GPU process is still starting. */
function refuseFirstAdapter() {
  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = async function () {
    GPU.prototype.requestAdapter = requestAdapter;
    globalThis.wasRefused = true;
    return null;
  };
}

beforeAll(async () => {
  buildEditor();
  for (const flags of [WEBGPU_FLAGS, WEBGL_FLAGS]) apps.push(await launchEditor('dist/editor', flags));
  [gpu, gl] = await Promise.all(
    apps.map((app) =>
      app.open('?example=low-poly&mode=fixed&code=hidden', size, { before: refuseFirstAdapter }),
    ),
  );
}, 400_000);
afterEach(() => {
  const expected = /No available adapters|context (lost|successfully restored)/;
  expect([gpu, gl].flatMap(({ faults }) => faults.splice(0).filter((it) => !expected.test(it)))).toEqual([]);
});
afterAll(() => Promise.all(apps.map((app) => app.close())));

test('a browser that has no adapter at first still gets WebGPU', async () => {
  expect(await gpu.page.evaluate('globalThis.wasRefused')).toBe(true);
  expect(await gpu.page.getByRole('button', { name: 'WebGL 2' }).count()).toBe(0);
});

test('without WebGPU, fixed mode shows the same triangles, and a badge', async () => {
  expect(await gl.triangles()).toBe(await gpu.triangles());
  for (const editor of [gpu, gl]) {
    await editor.type('Factor', 3);
    expect(await editor.triangles()).toBe(210 * 13);
  }
  expect(changedShare(await gpu.picture(), await gl.picture())).toBeLessThan(0.01);
  const badges = [gpu, gl].map(({ page }) => page.getByRole('button', { name: 'WebGL 2' }).count());
  expect(await Promise.all(badges)).toEqual([0, 1]);
});

test('without WebGPU, what needs it gives its reason and changes nothing', async () => {
  await gl.page.getByRole('button', { name: 'More', exact: true }).click();
  for (const name of ['Compare all…', 'Benchmark']) {
    const button = gl.page.getByRole('menuitem', { name });
    expect(await button.isDisabled()).toBe(true);
    expect(await button.getAttribute('title')).toContain('needs WebGPU');
  }
  await gl.page.keyboard.press('Escape');
  const triangles = await gl.triangles();
  await gl.choose('Example', 'Snow (needs WebGPU)');
  await gl.choose('Mode', 'Parallax');
  expect([await gl.message(), await gl.triangles()]).toEqual([
    expect.stringContaining('Parallax needs WebGPU: '),
    triangles,
  ]);
  await gl.page.getByRole('button', { name: 'Dismiss the message' }).click();
});

/** The page's next frame gives its device away. */
function destroyDevice() {
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (...input) {
    GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
    setTimeout(() => this.destroy());
    return createCommandEncoder.apply(this, input);
  };
  document.body.click();
}

function loseContext() {
  const canvas = document.querySelector('#scene');
  const extension = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  canvas.addEventListener('webglcontextlost', () => setTimeout(() => extension.restoreContext()));
  extension.loseContext();
}

test('after a lost device or context, the editor says so and shows the same picture', async () => {
  for (const [editor, lose] of [
    [gpu, destroyDevice],
    [gl, loseContext],
  ]) {
    const before = await editor.picture();
    await editor.page.evaluate(lose);
    await editor.page.getByText('the scene has been restored').waitFor();
    expect(await editor.settled()).toBe('ready');
    expect(changedShare(before, await editor.picture())).toBe(0);
  }
});

test('on WebGL, a script’s edited shader is compiled anew', async () => {
  const editor = await apps[1].open('?example=low-poly&code=scene', { width: 1100, height: 400 });
  const program = readFileSync('tests/fixtures/playground/glsl.js', 'utf8');
  const pictures = [];
  for (const text of [program, program.replace('0.2, 0.8', '0.9, 0.1')]) {
    await editor.write('Scene', text);
    await editor.press('ControlOrMeta+Enter');
    pictures.push(await editor.picture());
  }
  await editor.page.close();
  expect(changedShare(...pictures)).toBeGreaterThan(0.02);
});

testWithData('a model plays its own animation, and goes back to its rest pose', async () => {
  await gpu.openFiles(dataPath('meshes/Fox.glb'));
  await gpu.toggle('Play');
  const rest = await gpu.picture();
  await gpu.choose('Animation', 'Run');
  expect(changedShare(rest, await gpu.picture())).toBeGreaterThan(0.01);
  await gpu.choose('Animation', 'Rest pose');
  expect(changedShare(rest, await gpu.picture())).toBe(0);
});

test('the header keeps all of its controls in one row, from a phone’s width up and in a wide font', async () => {
  // This page has the most of them, with its badge. Letter spacing widens whatever font the machine has.
  const { page } = gl;
  await page.addStyleTag({ content: 'header * { letter-spacing: 0.15em }' });
  await page.getByLabel('Project name').fill('A long name, which gives way to the buttons beside it');
  for (const width of [390, 600, 900, 1024, 1200]) {
    await page.setViewportSize({ width, height: 200 });
    const boxes = await page
      .locator('header :is(button, input):not([hidden])')
      .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().toJSON()));
    expect(boxes).toHaveLength(8);
    const misplaced = boxes.filter(
      (box, at) =>
        box.left < (boxes[at - 1]?.right ?? 0) - 0.1 ||
        box.right > width ||
        box.bottom > 42 ||
        box.width < 30,
    );
    expect([width, misplaced]).toEqual([width, []]);
  }
});
