/** Does the same to a tessellated mesh and to an ordinary mesh of that surface, on any engine. */
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { fixed, mapOf } from '../support/meshes.js';

const height = (u, v) => Math.min(Math.max(1.3 - 3.2 * Math.hypot(u - 0.55, v - 0.45), 0), 1);
// Its top is flat, so that vertices reach the bounds.
export const hill = { density: fixed(4), displacement: { map: mapOf(32, 32, height), scale: 1 } };
/** The same triangles, by way of all the work that depends on a camera. */
export const hillByCamera = {
  ...hill,
  density: { mode: 'distance', factor: 4, minDistance: 900, maxDistance: 999 },
  partitioning: 'integer',
};

const flat = CreateGroundVertexData({ width: 2, height: 2, subdivisions: 2 });
const { positions, normals, uvs, indices } = flat;
const surface = tessellateOnCpu({ positions, normals, uvs, indices, frontFace: 'cw' }, hill);

/** A square in XZ. `kind` is 'ordinary' for one that has the hill's triangles. */
export function square(scene, kind) {
  const mesh = new Mesh('mesh', scene);
  const data = kind === 'ordinary' ? surface : flat;
  const copies = ['positions', 'normals', 'uvs', 'indices'].map((key) => [key, data[key].slice()]);
  Object.assign(new VertexData(), Object.fromEntries(copies)).applyToMesh(mesh, true);
  return Object.assign(mesh, { material: new StandardMaterial('lit', scene) });
}

export function litScene(context) {
  const scene = context.newScene();
  new HemisphericLight('light', new Vector3(-1, 1, -0.5), scene).specular.setAll(0);
  context.lookAt([0, 2, -3], [0, 0.2, 0]);
  return scene;
}

/** What is seen before the operation, and all that is seen after. `kind` is 'tessellated' or 'ordinary'. */
export async function observe(context, kind, operation, settings = hillByCamera) {
  const scene = litScene(context);
  const [prepare, operate] = Array.isArray(operation) ? operation : [undefined, operation];
  const [pictures, notes, tessellated] = [[], [], new Map()];
  const make = async (prepare) => {
    const mesh = square(scene, kind);
    prepare?.(mesh);
    if (kind === 'tessellated') tessellated.set(mesh, await TessellatedMesh.create(mesh, settings));
    return mesh;
  };
  const look = async (texture) => {
    let { data } = await context.render();
    // A container takes what `create` returned out of the scene, where `render` looks for it.
    while ([...tessellated.values()].some(({ isSettled }) => !isSettled)) ({ data } = await context.render());
    if (texture !== null) pictures.push(texture ? await texture.readPixels() : data);
  };
  const mesh = await make(prepare);
  await look();
  const [note, tessellatedOf] = [(value) => notes.push(value), (source) => tessellated.get(source)];
  await operate(mesh, { scene, make, look, note, tessellatedOf, frame: context.frame });
  await look();
  return { before: pictures.shift(), pictures, notes };
}

export const differingPixels = (a, b) =>
  a.filter((_, i) => i % 4 === 0 && [0, 1, 2].some((k) => Math.abs(a[i + k] - b[i + k]) > 8)).length;

/** Takes two results of `observe`. */
export function expectSame(ours, ordinary) {
  expect(ours.notes).toEqual(ordinary.notes);
  const differences = ours.pictures.map((picture, i) => differingPixels(picture, ordinary.pictures[i]));
  expect(differences.map((count) => (count > 4 ? count : 0))).toEqual(ordinary.pictures.map(() => 0));
  // An operation that had no effect could not fail.
  const changes = ordinary.pictures.map((picture) => differingPixels(picture, ordinary.before));
  if (ordinary.notes.length === 0) expect(Math.max(...changes)).toBeGreaterThan(20);
  else expect(ordinary.notes.flat(Infinity).some(Boolean)).toBe(true);
}
