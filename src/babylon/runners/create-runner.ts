import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { refuse } from '../../core/checks.ts';
import type { Settings } from '../../core/types.ts';
import { IndirectMesh } from '../indirect-mesh.ts';
import { preparePicking } from '../lazy-surface.ts';
import { meshDataOf, type SourceOptions } from '../source-data.ts';
import type { Runner } from './runner.ts';

/** A page downloads only the runner that its engine needs. */
export async function createRunner(source: Mesh, given: Settings, options?: SourceOptions): Promise<Runner> {
  if (!(source instanceof Mesh) || source instanceof IndirectMesh) {
    refuse(
      'source',
      'is not an ordinary Mesh',
      'Pass one, such as the sourceMesh of an instance, or use createAll',
    );
  }
  const [engine, data, settings] = [source.getEngine(), meshDataOf(source, options), given && { ...given }];
  await preparePicking();
  const runner = await (engine.isWebGPU
    ? (await import('./gpu-runner.ts')).GpuRunner.create(engine, data, settings)
    : (await import('./cpu-runner.ts')).CpuRunner.create(data, settings));
  if (!source.isDisposed()) return runner;
  runner.dispose();
  throw new Error(`Mesh "${source.name}" was disposed while it was being prepared.`);
}
