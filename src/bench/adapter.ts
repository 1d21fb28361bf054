/** A device has no `adapterInfo` before Chrome 132, and a browser may leave any of its fields empty. */
export function adapterName(info: Partial<GPUAdapterInfo> = {}): string {
  const model = info.device || [info.vendor, info.architecture].filter(Boolean).join(' ');
  return [model, info.description].filter(Boolean).join(', ') || 'unknown';
}

export const SOFTWARE_NOTICE = 'This is a software adapter. Its times say nothing about a GPU.';

/** A device with timestamps and the adapter's largest buffers. */
export async function requestBenchDevice(gpu: GPU): Promise<GPUDevice> {
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('There is no WebGPU adapter.');
  if (!adapter.features.has('timestamp-query'))
    throw new Error('This adapter has no timestamp queries to time with.');
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: ['timestamp-query'],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
}
