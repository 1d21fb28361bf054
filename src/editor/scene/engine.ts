import '@babylonjs/core/Culling/ray.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import '@babylonjs/core/Engines/AbstractEngine/abstractEngine.query.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { isSoftware } from '../../core/gpu/software.ts';
import type { Quality } from '../state/example.ts';

/** There is no WebGL 2 to fall back on either. Its message says what the browser lacks. */
export class NoWebGpuError extends Error {}

export interface Graphics {
  engine: AbstractEngine;
  quality: Quality;
  /** Why the engine is WebGL 2, if it is. */
  withoutWebGpu?: string;
}

const adapterOptions = { powerPreference: 'high-performance' } as const;

/** A browser that has only just started may offer no adapter until its GPU process is up. */
const [ADAPTER_RETRIES, RETRY_MILLISECONDS] = [3, 250];

/** Or else the reason that there is none. */
async function requestAdapter(): Promise<GPUAdapter | string> {
  if (!isSecureContext) return 'Browsers offer WebGPU only on localhost and over HTTPS.';
  if (!navigator.gpu) return 'This browser does not have WebGPU.';
  let adapter = await navigator.gpu.requestAdapter(adapterOptions);
  for (let retry = 0; !adapter && retry < ADAPTER_RETRIES; retry++) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    adapter = await navigator.gpu.requestAdapter(adapterOptions);
  }
  return adapter ?? 'This browser has WebGPU, but found no graphics adapter for it.';
}

const displayOptions = (sharp: boolean): object => ({
  ...adapterOptions,
  antialias: sharp,
  adaptToDeviceRatio: sharp,
  limitDeviceRatio: 2,
  // Babylon's own 1 would put the scene ahead of the header in the order of the Tab key.
  canvasTabIndex: 0,
});

/** The CPU tessellates, so densities start as coarse as a software adapter's. */
async function fallBack(
  canvas: HTMLCanvasElement,
  reason: string,
  quality: Quality = 'low',
): Promise<Graphics> {
  const probe = document.createElement('canvas').getContext('webgl2');
  if (!probe)
    throw new NoWebGpuError(`${reason} WebGL 2, which the editor can fall back on, is missing too.`);
  const renderer = probe.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER;
  const sharp = quality === 'high' || !/swiftshader|llvmpipe/i.test(probe.getParameter(renderer));
  const { Engine } = await import('./webgl.ts');
  return { engine: new Engine(canvas, sharp, displayOptions(sharp)), quality, withoutWebGpu: reason };
}

export async function createGraphics(canvas: HTMLCanvasElement, chosenQuality?: Quality): Promise<Graphics> {
  const adapter = await requestAdapter();
  if (typeof adapter === 'string') return fallBack(canvas, adapter, chosenQuality);
  const quality = chosenQuality ?? (isSoftware(adapter.info) ? 'low' : 'high');
  const engine = new WebGPUEngine(canvas, {
    ...displayOptions(quality === 'high'),
    setMaximumLimits: true,
    // Babylon leaves out the features that the adapter lacks.
    deviceDescriptor: { requiredFeatures: ['timestamp-query', 'float32-filterable'] },
  });
  await engine.initAsync();
  return { engine, quality };
}
