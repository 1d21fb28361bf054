import { decode } from 'fast-png';
import { launchEditor, SMALL } from '../support/editor.js';
import { changedShare, useSharedEditor } from '../support/use-editor.js';

const shared = useSharedEditor('?example=nope&mode=normal-map&view=<b>nope', SMALL);

async function show(example, mode) {
  const editor = shared();
  if (editor.page.url().includes('compare=')) await editor.toggle('Compare');
  if ((await editor.page.getByLabel('Project name').inputValue()) !== example)
    await editor.choose('Example', example);
  expect(await editor.choose('Mode', mode)).toBe('ready');
  return editor;
}

async function dragDivider(page, share) {
  const scene = await page.locator('#scene').boundingBox();
  await page.locator('#divider').hover();
  await page.mouse.down();
  await page.mouse.move(scene.x + share * scene.width, 200);
  await page.mouse.up();
}

test('an unknown example or view gives way to the default, with a message', async () => {
  const editor = shared();
  expect(editor.page.url()).toMatch(/\?example=cobblestones&mode=normal-map$/);
  expect(await editor.message()).toContain('There is no view “<b>nope”');
});

test('Compare shows the baseline left of a divider that can be dragged', async () => {
  const editor = await show('Cobblestones', 'Normal map only');
  const { page } = editor;
  const baseline = await editor.picture();
  await editor.choose('Mode', 'Edge length');
  const tessellated = await editor.picture();
  expect(changedShare(baseline, tessellated)).toBeGreaterThan(0.3);

  await page.getByRole('button', { name: 'Compare', exact: true }).click();
  await editor.settled();
  await dragDivider(page, 0.75);
  const split = await editor.picture();
  expect(changedShare(split, baseline, [0, 0.7])).toBeLessThan(0.001);
  expect(changedShare(split, tessellated, [0.8, 1])).toBeLessThan(0.001);
  expect(await page.locator('#left-label').textContent()).toContain('Normal map only');
});

test("the panel's controls switch every mode, and picture and statistics follow", async () => {
  const editor = await show('Low-poly knot', 'Normal map only');
  await editor.unfold(editor.page.getByText('Frame rate'));
  let [picture, triangles] = [await editor.picture(), await editor.triangles()];
  expect(triangles).toBe(210);

  for (const mode of [
    'Distance',
    'Adaptive',
    'Fixed',
    'Phong',
    'PN triangles',
    'Edge length',
    'Normal map only',
  ]) {
    expect(await editor.choose('Mode', mode)).toBe('ready');
    const [before, countBefore] = [picture, triangles];
    [picture, triangles] = [await editor.picture(), await editor.triangles()];
    expect(changedShare(before, picture)).toBeGreaterThan(0.002);
    // Phong and PN are edge density, bent.
    if (!['PN triangles', 'Edge length'].includes(mode)) expect(triangles).not.toBe(countBefore);
    await editor.page
      .locator('[data-editor-pane]')
      .getByText(triangles.toLocaleString('en'))
      .first()
      .waitFor();
  }
});

test('parallax and poke have their own settings, and the left side shows any mode', async () => {
  const editor = await show('Star', 'Normal map only');
  let picture = await editor.picture();
  const expectChange = async (action, triangles) => {
    expect(await action).toBe('ready');
    const before = picture;
    expect(changedShare(before, (picture = await editor.picture()))).toBeGreaterThan(0.002);
    expect(await editor.triangles()).toBe(triangles);
  };
  await expectChange(editor.choose('Mode', 'Parallax'), 20);
  await expectChange(editor.choose('Mode', 'Steep parallax'), 20);
  await expectChange(editor.type('Layers', 1), 20);
  await expectChange(editor.choose('Mode', 'Parallax occlusion'), 20);
  const occlusion = picture;
  await expectChange(editor.choose('Mode', 'Vertices only'), 20);
  await expectChange(editor.choose('Mode', 'Poke'), 3 * 20);
  await expectChange(editor.type('Poke length', 0.3), 3 * 20);
  await expectChange(editor.choose('Pokes', 'Tessellation'), 3 * 20 * 24);

  await editor.toggle('Compare');
  await editor.choose('Left side', 'Parallax occlusion');
  await dragDivider(editor.page, 0.5);
  const split = await editor.picture();
  expect(changedShare(split, occlusion, [0, 0.45])).toBeLessThan(0.001);
  expect(changedShare(split, picture, [0.55, 1])).toBeLessThan(0.001);
});

/** Only the gizmo's X arrow has this colour. */
function pureRedPixels(png) {
  const { data, width, height, channels } = decode(png);
  const isRed = ([red, green, blue]) => red > 100 && green + blue < 8;
  return [...Array(width * height).keys()]
    .filter((pixel) => isRed(data.subarray(channels * pixel)))
    .map((pixel) => ({ x: pixel % width, y: Math.floor(pixel / width) }));
}

test('dragging the gizmo moves the centre of local density', async () => {
  const editor = await show('Star', 'Local');
  const { page } = editor;
  const triangles = await editor.triangles();
  // The gizmo's shaders compile after the scene's.
  let arrow = [];
  for (let tries = 0; tries < 20 && arrow.length === 0; tries++)
    arrow = pureRedPixels(await editor.picture());
  expect(arrow.length).toBeGreaterThan(0);
  const scene = await page.locator('#scene').boundingBox();
  const grip = arrow[arrow.length >> 1];
  const [x, y] = [scene.x + grip.x, scene.y + grip.y];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 120, y, { steps: 2 });
  await page.mouse.up();
  await editor.settled();
  expect(Number(await editor.line('Centre X', 'input:not([type=range])').inputValue())).toBeGreaterThan(0.7);
  expect(await editor.triangles()).toBeLessThan(triangles);
});

test('keys and controls reach the scene and the address, and a refused value is cleared', async () => {
  const editor = await show('Rock ball', 'Normal map only');
  await editor.press('2');
  expect(editor.page.url()).toMatch(/\?example=rock&mode=fixed$/);

  await editor.type('Factor', 3);
  await editor.choose('Partitioning', 'Power of two');
  expect(await editor.triangles()).toBe(768 * 24);
  expect(await editor.type('Budget, millions', 0.0001)).toBe('error');
  expect(await editor.message()).toMatch(/^Budget is 0.0001 million, but the mesh already has 768 triangles/);
  expect(await editor.line('Budget, millions', 'input:not([type=range])').inputValue()).toBe('1');
  await editor.type('Budget, millions', 0.01);
  expect(await editor.triangles()).toBe(768 * 13);
  await editor.type('Budget, millions', 1);
});

test('each view looks different, a frozen camera keeps its mesh, and an idle editor draws nothing', async () => {
  const editor = await show('Rock ball', 'Edge length');
  const { page } = editor;
  let picture = await editor.picture();
  for (const view of ['Wireframe', 'Factor heat map', 'Normals']) {
    await editor.choose('View', view);
    const before = picture;
    expect(changedShare(before, (picture = await editor.picture()))).toBeGreaterThan(0.1);
  }

  const triangles = await editor.triangles();
  await editor.toggle('Freeze camera');
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, 300);
  await page.waitForSelector('[data-state=loading]');
  await editor.settled();
  expect(changedShare(picture, await editor.picture())).toBeGreaterThan(0.05);
  expect(await editor.triangles()).toBe(triangles);
  await editor.toggle('Freeze camera');
  expect(await editor.triangles()).toBeLessThan(triangles);

  const submits = await page.evaluate(async () => {
    let count = 0;
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = () => count++;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    GPUQueue.prototype.submit = submit;
    return count;
  });
  expect(submits).toBe(0);
});

test('without WebGPU and WebGL 2, the page says what is missing', async () => {
  const app = await launchEditor('dist/editor', ['--disable-gpu', '--disable-webgl']);
  try {
    const editor = await app.open();
    expect(await editor.message()).toContain('WebGPU');
    expect(await editor.page.getByText('To get WebGPU').isVisible()).toBe(true);
  } finally {
    await app.close();
  }
});
