import { tessellateOnCpu } from '../../src/core/cpu/tessellate-on-cpu.ts';
import { checkModel, readModel, tessellateModel } from '../../src/io/index.ts';
import { compact } from '../../src/model/compact.ts';
import { objOf, plyOf, prism } from '../support/cage-files.js';
import { tuples } from '../support/meshes.js';

const settings = { density: { mode: 'fixed', factor: 4 }, smoothing: { method: 'catmull-clark' } };
const read = (name, text) => readModel(new File([text], name));
const CREASES = { edges: Uint32Array.of(0, 1, 2, 7), sharpness: Float32Array.of(10, 1.5) };
const TAGS = ['t crease 2/1/0 0 1 10', 't crease 2/1/0 2 7 1.5'];

function expectLimit(model, { points, faces }, creases, place = (point) => point) {
  const cage = {
    positions: Float32Array.from(points.flatMap(place)),
    indices: Uint32Array.from(faces.flat()),
    faceSizes: faces.map(({ length }) => length),
    creases,
  };
  const result = tessellateModel(model, settings);
  const [wanted, found] = [tessellateOnCpu(cage, settings), result.meshes[0]];
  expect(found.indices.length).toBe(wanted.indices.length);
  const places = tuples(wanted.positions);
  const gap = (point) => Math.min(...places.map((other) => Math.hypot(...point.map((x, k) => x - other[k]))));
  expect(Math.max(...tuples(found.positions).map(gap))).toBeLessThan(1e-4);
  expect(checkModel(result).open).toHaveLength(0);
}

test.each([1, 20])(
  'a prism of length %d is subdivided as its file has it, refined or not',
  async (length) => {
    const cage = prism(length);
    const { model, warnings } = await read('prism.obj', objOf(cage, ...TAGS));
    expect(warnings).toEqual([]);
    const [mesh] = model.meshes;
    expect(mesh.indices.length > 3 * 16).toBe(length === 20);
    expectLimit(model, cage, CREASES);
    const fileFromObject = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1];
    const moved = { ...model, meshes: [compact({ ...mesh, fileFromObject })] };
    expectLimit(moved, cage, CREASES, ([x, y, z]) => [-2 * x, y + 3, z]);
    expectLimit((await read('prism.ply', plyOf(cage))).model, cage);
  },
);

test('a tag may hold several creases, and a warning names what cannot be used', async () => {
  const tags = [
    't crease 4/2/0 0 1 2 7 10 1.5',
    't crease 2/1/0 0 99 1',
    't crease 2/1/0 0 1',
    't hole 1/0/0 2',
  ];
  const { model, warnings } = await read('prism.obj', objOf(prism(1), ...tags));
  expectLimit(model, prism(1), CREASES);
  expect(warnings.join()).toMatch(/2 creases without two vertices.*subdivision tags \(hole\)/);
});
