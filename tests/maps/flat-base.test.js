import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { meshDataOf } from '../../src/babylon/mesh/source-data.ts';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { objectLevel, uprightTurn, worldBounds } from '../../src/editor/scene/maps/measures.ts';
import { remappedMesh } from '../../src/editor/scene/maps/remapped-mesh.ts';

test.each([-Math.PI / 2, Math.PI])(
  'a mirrored box that its node turns by %d keeps its base flat',
  async (angle) => {
    const engine = new NullEngine();
    const box = CreateBox('Box', { width: 1, height: 2, depth: 3 }, new Scene(engine));
    box.rotation.set(angle, 0.4, 0);
    box.scaling.set(-2, 2, 2);
    box.position.y = 7;
    const { min, max } = worldBounds([box]);

    const upright = await remappedMesh(box, undefined, uprightTurn(box));
    const map = { width: 1, height: 1, data: Float32Array.of(1) };
    const { positions } = tessellateOnCpu(meshDataOf(upright), {
      density: { mode: 'fixed', factor: 4 },
      displacement: { map, scale: 0.1, flatBelow: objectLevel(upright, min[1]) },
    });
    const levels = Array.from(
      { length: positions.length / 3 },
      (_, i) => Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * i), upright.getWorldMatrix()).y,
    );
    expect(Math.min(...levels)).toBeCloseTo(min[1], 4);
    expect(Math.max(...levels)).toBeCloseTo(max[1] + 0.2, 4);
    engine.dispose();
  },
);
