import '@babylonjs/core/Culling/ray.js';
import '@babylonjs/core/Engines/AbstractEngine/abstractEngine.query.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { isSoftware } from '../../bench/adapter.ts';
import type { Quality } from '../examples/example.ts';

/** Its message says what the browser lacks. */
export class NoWebGpuError extends Error {}

const adapterOptions = { powerPreference: 'high-performance' } as const;

async function requestAdapter(): Promise<GPUAdapter> {
  if (!isSecureContext) throw new NoWebGpuError('Browsers offer WebGPU only on localhost and over HTTPS.');
  if (!navigator.gpu) throw new NoWebGpuError('This browser does not have WebGPU.');
  const adapter = await navigator.gpu.requestAdapter(adapterOptions);
  if (!adapter) throw new NoWebGpuError('This browser has WebGPU, but found no graphics adapter for it.');
  return adapter;
}

export interface Graphics {
  engine: WebGPUEngine;
  quality: Quality;
}

export async function createGraphics(canvas: HTMLCanvasElement, chosenQuality?: Quality): Promise<Graphics> {
  const adapter = await requestAdapter();
  const quality = chosenQuality ?? (isSoftware(adapter.info) ? 'low' : 'high');
  const engine = new WebGPUEngine(canvas, {
    ...adapterOptions,
    antialias: quality === 'high',
    adaptToDeviceRatio: quality === 'high',
    limitDeviceRatio: 2,
    setMaximumLimits: true,
    // Babylon leaves out the features that the adapter lacks.
    deviceDescriptor: { requiredFeatures: ['timestamp-query', 'float32-filterable'] },
    doNotHandleContextLost: true,
  });
  await engine.initAsync();
  return { engine, quality };
}
