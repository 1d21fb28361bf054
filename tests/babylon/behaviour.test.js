import { BakedVertexAnimationManager } from '@babylonjs/core/BakedVertexAnimation/bakedVertexAnimationManager.js';
import '@babylonjs/core/Collisions/collisionCoordinator.js';
import { Effect } from '@babylonjs/core/Materials/effect.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateDecal } from '@babylonjs/core/Meshes/Builders/decalBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { differingPixels, expectSame, hill, observe } from './comparison.js';
import { box, downAt, morph, operations, skin } from './operations.js';

const context = useScene(64);
// Each scene would otherwise compile the same shaders again.
Effect.PersistentMode = true;
let warn;
beforeEach(() => (warn = jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined)));
afterEach(() => {
  warn.mockRestore();
  context.engine.compatibilityMode = true;
});

// The ordinary mesh is drawn by Babylon alone, and so is the truth.
test.each(Object.keys(operations))('%s gives what it gives on an ordinary mesh', async (name) => {
  const ordinary = await observe(context, 'ordinary', operations[name]);
  context.engine.compatibilityMode = true;
  const ours = await observe(context, 'tessellated', operations[name]);
  expect(warn).not.toHaveBeenCalled();
  expectSame(ours, ordinary);
});

/** These work on the input triangles, and so mean something else on a mesh that has the surface's. */
const edits = {
  convertToFlatShadedMesh: (mesh) => bulge(mesh).convertToFlatShadedMesh(),
  createNormals: (mesh) => bulge(mesh).createNormals(true),
  flipFaces: (mesh) => mesh.flipFaces(true),
  increaseVertices: (mesh) => mesh.increaseVertices(1),
  forceSharedVertices: (mesh) => bulge(mesh).convertToFlatShadedMesh().forceSharedVertices(),
  updateMeshPositions: (mesh) => mesh.updateMeshPositions((positions) => (positions[1] = 1)),
  updateIndices: (mesh) => mesh.updateIndices(mesh.getIndices().map((index, i) => (i < 12 ? 0 : index))),
  applyDisplacementMapFromBuffer: (mesh) =>
    mesh.applyDisplacementMapFromBuffer(new Uint8Array(4).fill(255), 1, 1, 0, 0.5),
  'a bake of a stretch': (mesh) => mesh.bakeTransformIntoVertices(Matrix.Scaling(-0.5, 2, 1)),
  'another geometry': (mesh) => CreateBoxVertexData({ size: 0.5 }).applyToMesh(mesh),
  'the geometry of another mesh'(mesh) {
    const other = Object.assign(box(mesh.getScene(), 0.5, 0, 0, 0), { isVisible: false });
    other.geometry.applyToMesh(mesh);
  },
};

const bulge = (mesh) =>
  mesh.setVerticesData('position', mesh.getVerticesData('position').with(13, 0.6), true);

test.each(Object.keys(edits))('%s gives the same surface after create as before it', async (name) => {
  const early = await observe(context, 'tessellated', [edits[name], () => undefined]);
  const late = await observe(context, 'tessellated', edits[name]);
  expect(warn).not.toHaveBeenCalled();
  expectSame(late, { ...early, before: late.before });
});

test('MergeMeshes merges the input triangles and says so, and its result can be tessellated', async () => {
  const merge = async (mesh, { make, note }) => {
    const merged = Mesh.MergeMeshes([mesh, Object.assign(await make(), { position: new Vector3(0, 0, 2) })]);
    note([merged.getTotalIndices() / 3, context.scene.meshes.length]);
    await TessellatedMesh.create(merged, hill);
  };
  const { notes, pictures, before } = await observe(context, 'tessellated', merge);
  expect(notes).toEqual([[16, 1]]);
  expect(differingPixels(pictures[0], before)).toBeGreaterThan(50);
  expect(warn.mock.calls).toEqual(
    new Array(2).fill([expect.stringContaining('gives MergeMeshes its input')]),
  );
});

const limits = {
  'is picked without the trianglePredicate': (_, { scene }) =>
    scene.pickWithRay(downAt(0, 0), undefined, false, () => true),
  'CreateDecal lays its decal on the input triangles'(mesh) {
    skin(mesh);
    CreateDecal('decal', mesh, { position: Vector3.Zero(), normal: Vector3.Up() });
  },
  useVertexPulling: (mesh) => (mesh.material.useVertexPulling = true),
  'ignores its baked vertex animation': (mesh, { scene }) =>
    (mesh.bakedVertexAnimationManager = Object.assign(new BakedVertexAnimationManager(scene), {
      isEnabled: false,
    })),
  'but not its UVs or colours'(mesh) {
    morph(mesh);
    mesh.morphTargetManager.getTarget(0).setUVs(mesh.getVerticesData('uv'));
  },
  'its changed geometry is refused': (mesh) =>
    mesh.setVerticesData('position', mesh.getVerticesData('position').with(0, NaN)),
  'facet data': (mesh) => mesh.updateFacetData(),
};

test.each(Object.keys(limits))('what cannot work warns once: %s', async (words) => {
  await observe(context, 'tessellated', async (mesh, tools) => {
    limits[words](mesh, tools);
    await tools.look();
    limits[words](mesh, tools);
  });
  expect(warn.mock.calls).toEqual([[expect.stringContaining(words)]]);
});
