import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed } from '../support/meshes.js';
import { differingPixels, hill, litScene, square } from './comparison.js';

const context = useScene(64);
afterEach(() => (context.engine.snapshotRendering = false));

const settings = { ...hill, density: { mode: 'edge', pixels: 1.5 }, cull: 'drop' };
const places = [-2, 0, 2].flatMap((x) => [0, 2].map((z) => [x, 0, z]));
const placed = (mesh, place) => (mesh.position.fromArray(place), mesh);

const scenes = {
  'one mesh': () => undefined,
  'a batch': (source) => places.slice(1).forEach((place) => placed(placed(source, places[0]).clone(), place)),
  instances(source) {
    for (const place of places.slice(1)) placed(placed(source, places[0]).createInstance('instance'), place);
  },
  'thin instances': (source) => source.thinInstanceAdd(places.map((place) => Matrix.Translation(...place))),
  'a wireframe': (source) => (source.material.wireframe = true),
};

describe.each(['STANDARD', 'FAST'])('under %s snapshot rendering', (mode) => {
  async function start(kind) {
    const source = square(litScene(context));
    const mesh = await TessellatedMesh.create(source, settings);
    scenes[kind](source);
    context.lookAt([0, 40, -60], [0, 0, 0]);
    await context.render();
    context.engine.snapshotRenderingMode = Constants[`SNAPSHOTRENDERING_${mode}`];
    context.engine.snapshotRendering = true;
    await context.render();
    return mesh;
  }

  async function expectAsWithoutSnapshot() {
    const replayed = await context.render();
    context.engine.snapshotRendering = false;
    const drawn = await context.render();
    expect(drawn.covered).toBeGreaterThan(150);
    expect(differingPixels(replayed.data, drawn.data)).toBe(0);
    context.engine.snapshotRendering = true;
    await context.render();
  }

  test.each(Object.keys(scenes))('%s keeps drawing as its output grows and shrinks', async (kind) => {
    const mesh = await start(kind);
    const destroyed = jest.spyOn(GPUBuffer.prototype, 'destroy');
    context.lookAt([0, 3, -4], [0, 0, 1]);
    await expectAsWithoutSnapshot();
    mesh.update({ density: fixed(64) });
    await expectAsWithoutSnapshot();
    expect(destroyed.mock.contexts.some(({ usage }) => usage & GPUBufferUsage.INDEX)).toBe(true);
    destroyed.mockRestore();
    mesh.update({ density: fixed(1) });
    await expectAsWithoutSnapshot();
  });

  test('a mesh can be tessellated, shown in a debug view and made ordinary again', async () => {
    const first = await start('one mesh');
    context.lookAt([0, 2, -3], [0, 0, 0]);
    first.dispose();
    await expectAsWithoutSnapshot();
    const second = await TessellatedMesh.create(first.sourceMesh, hill);
    await expectAsWithoutSnapshot();
    second.debugView = 'normals';
    await expectAsWithoutSnapshot();
  });
});
