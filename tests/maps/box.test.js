import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { Scene } from '@babylonjs/core/scene.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { readFilesWith } from '../../src/editor/project/open-files.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { untessellatedBounds, worldBounds } from '../../src/editor/scene/maps/measures.ts';
import { skinned } from '../support/gltf.js';
import { fixed, mapOf } from '../support/meshes.js';

Logger.LogLevels = Logger.ErrorLogLevel;

function morphed(scene) {
  const mesh = CreateBox('box', {}, scene);
  const target = new MorphTarget('twice', 0.5, scene);
  target.setPositions(mesh.getVerticesData('position').map((value) => 2 * value));
  mesh.morphTargetManager = new MorphTargetManager(scene);
  mesh.morphTargetManager.addTarget(target);
  return mesh.refreshBoundingInfo(true, true);
}

// Stored projects have their maps where this box puts them.
test.each(
  Object.entries({
    plain: (scene) => CreateBox('box', {}, scene),
    morphed,
    skinned: async (scene) => (await readFilesWith(tasks, scene, [skinned()], 'low')).model.parts[0].mesh,
  }),
)('maps are laid on a %s mesh by the box that it had before it was tessellated', async (_, make) => {
  const engine = new NullEngine();
  const mesh = await make(new Scene(engine));
  const { min, max } = worldBounds([mesh]);
  await TessellatedMesh.create(mesh, {
    density: fixed(2),
    displacement: { map: mapOf(1, 1, () => 1), scale: 0.5, mapping: 'triplanar' },
  });
  expect(worldBounds([mesh]).max[0]).toBeGreaterThan(max[0] + 0.1);
  const near = (point) => point.map((value) => expect.closeTo(value, 5));
  expect(untessellatedBounds([mesh])).toEqual({ min: near(min), max: near(max) });
  engine.dispose();
});
