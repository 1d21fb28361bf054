/** What only a scene with many meshes or instances needs. The scheduler downloads it for the first such scene. */
import { compileBatchPasses } from '../../core/gpu/batch/passes.ts';
import { compileInstancePasses, InstanceSorter } from '../../core/gpu/instances/instance-sorter.ts';
import type { Surface } from '../surface.ts';
import { BatchRunner } from './batch-runner.ts';
import type { GpuHost } from './runner.ts';

export interface Crowds {
  createBatch(key: string, like: Surface): BatchRunner;
  createSorter(): InstanceSorter;
}

export async function compileCrowds(device: GPUDevice, host: GpuHost): Promise<Crowds> {
  const [batch, instances] = await Promise.all([compileBatchPasses(device), compileInstancePasses(device)]);
  return {
    createBatch: (key, like) => new BatchRunner(device, host, key, batch, like),
    createSorter: () => new InstanceSorter(device, instances),
  };
}
