// Runs the code of each page as one program. The quick start needs a browser, so tests/package runs it.
import { readFileSync } from 'node:fs';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { transformSync } from 'esbuild';
import * as library from '../../src/babylon/index.ts';
import * as core from '../../src/core/index.ts';
import * as io from '../../src/io/index.ts';
import { gltfErrors } from '../export/readers.js';
import { useScene } from '../support/babylon.js';
import { blocksIn } from '../support/manual.js';
import { fixed, raised, randomMap } from '../support/meshes.js';
import { hillsPng } from '../support/quick-start.js';

const context = useScene();
const AsyncFunction = (async () => {}).constructor;
const ours = { 'babylon-tessellation': library, 'babylon-tessellation/core': core };

/** `given` holds what the page's text says that the reader has. Resolves to the expression `result`. */
async function run(page, given, result) {
  const blocks = blocksIn(readFileSync(page, 'utf8'))
    .join('\n')
    .replaceAll('rock_height.png', `data:image/png;base64,${Buffer.from(hillsPng).toString('base64')}`);
  const code = transformSync(blocks).code.replace(
    /^import (\{[^}]*\}) from (".*");/gm,
    'const $1 = await load($2);',
  );
  const names = { scene: context.scene, load: (name) => ours[name] ?? import(name), ...given };
  return new AsyncFunction(...Object.keys(names), `{ ${code}; return ${result}; }`)(...Object.values(names));
}

const map = randomMap(8, 8);

// Each ground has 8 triangles to begin with.
test.each([
  ['README.md', () => ({ ground: context.ground() })],
  ['docs/tutorial.md', () => ({ ground: context.ground(), TessellatedMesh: library.TessellatedMesh })],
  ['docs/subdivision.md', () => ({ cage: context.ground(), box: CreateBox('box', {}, context.scene) })],
  ['docs/smoothing.md', () => ({ root: context.ground() })],
  [
    'docs/terrain.md',
    () => ({ ground: context.ground(), map: { ...map, data: map.data.map((y) => y / 100) } }),
  ],
  ['docs/tracks.md', () => ({ ground: context.ground(), ball: new TransformNode('ball', context.scene) })],
  ['docs/textures.md', () => ({ ground: context.ground() })],
  ['docs/speed.md', () => ({ mesh: context.ground(), map })],
  ['docs/techniques.md', () => ({ mesh: context.ground() })],
  ['docs/quads-and-lines.md', () => ({ mesh: context.ground(), ground: context.ground() })],
])('%s draws a tessellated mesh', async (page, given) => {
  await run(page, given());
  expect((await context.render()).covered).toBeGreaterThan(100);
  const surfaces = context.scene.meshes.filter((mesh) => mesh.sourceMesh && mesh.isEnabled());
  expect(surfaces).not.toEqual([]);
  for (const { statistics } of surfaces) expect(statistics.lines ?? statistics.triangles).toBeGreaterThan(20);
});

test('the height map is loaded, edited, and displaces the mesh', async () => {
  const { surface, map } = await run('docs/height-map.md', { mesh: context.ground() }, '{ surface, map }');
  expect(surface.settings.displacement.map).toBe(map);
  await context.render();
  expect((await surface.read()).positions.some((y, i) => i % 3 === 1 && y > 0.02)).toBe(true);
});

test('the examples of several maps each reach the heights that they ask for', async () => {
  const { map: one } = raised(1);
  const [left, right] = [context.ground(), context.ground()];
  right.position.x = 2;
  const maps = Object.fromEntries(
    'brick plank hills rock sand snow path head body'.split(' ').map((name) => [name, one]),
  );
  const ground = context.ground();
  ground.setVerticesData('color', new Float32Array(4 * ground.getTotalVertices()).fill(1));
  const given = { parts: [left, right, context.ground()], ground, figure: context.ground(), ...maps };
  const surfaces = await run('docs/several-maps.md', given, '[house, terrain, character]');
  await context.render();
  const tops = surfaces.map(async (surface) =>
    Math.max(...(await surface.read()).positions.filter((_, i) => i % 3 === 1)),
  );
  expect(await Promise.all(tops)).toEqual([0.05, 0.17, 0.01].map((top) => expect.closeTo(top, 5)));
});

test('the hooks make waves', async () => {
  const surface = await library.TessellatedMesh.create(context.ground(), { density: fixed(8) });
  const [wgsl] = blocksIn(readFileSync('docs/hooks.md', 'utf8'), 'wgsl');
  await run('docs/hooks.md', { surface, wgsl });
  surface.hookTime = 0;
  await context.render();
  const heights = (await surface.read()).positions.filter((_, i) => i % 3 === 1);
  expect(Math.max(...heights)).toBeCloseTo(0.1, 1);
});

test('parallax adds a plugin to the material, which still draws', async () => {
  const mesh = context.ground();
  await run('docs/parallax.md', { mesh, map });
  expect((await context.render()).covered).toBeGreaterThan(100);
  expect(mesh.subMeshes[0].effect.fragmentSourceCode).toMatch(/fn parallax/i);
});

test('the core makes arrays, and draws in a renderer of its own', async () => {
  const { device } = context;
  const page = await run('docs/core.md', { device }, '{ indices, same, tessellator, drawFrame }');
  expect([page.indices.length, page.same.indices.length]).toEqual([3 * 96, 3 * 96]);

  const code =
    '@vertex fn main(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }';
  const { arrayStride, attributes } = page.tessellator.output.layout;
  const buffers = [{ arrayStride, attributes: [{ ...attributes.position, shaderLocation: 0 }] }];
  const format = 'depth32float';
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: device.createShaderModule({ code }), buffers },
    depthStencil: { format, depthWriteEnabled: true, depthCompare: 'always' },
  });
  const view = device
    .createTexture({ size: [8, 8], format, usage: GPUTextureUsage.RENDER_ATTACHMENT })
    .createView();
  const depthStencilAttachment = { view, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' };
  page.drawFrame({}, pipeline, { colorAttachments: [], depthStencilAttachment });
  expect((await page.tessellator.stats()).triangles).toBe(96);
});

test('a model file is converted without an engine', async () => {
  const stl =
    'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 9 0 0\nvertex 0 9 0\nendloop\nendfacet\nendsolid';
  const written = {};
  const files = { readFile: async () => stl, writeFile: async (name, stream) => (written[name] = stream) };
  const load = (name) => (name === 'node:fs/promises' ? files : io);
  const ribbed = await run('docs/models.md', { load, console: { log() {}, warn() {} } }, 'ribbed');
  expect(ribbed.meshes[0].indices.length).toBe(3 * 24);
  expect(await gltfErrors(new Uint8Array(await new Response(written['part.glb']).arrayBuffer()))).toEqual([]);
});
