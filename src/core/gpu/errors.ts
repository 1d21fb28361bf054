const filters: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

/** Runs `work` at once. The promise gives the first GPU error that it caused, or nothing if the device is lost. */
export function errorIn(device: GPUDevice, work: () => void): Promise<GPUError | undefined> {
  for (const filter of filters) device.pushErrorScope(filter);
  let popped: Promise<(GPUError | null)[]>;
  try {
    work();
  } finally {
    popped = Promise.all(filters.map(() => device.popErrorScope())).catch(() => []);
  }
  // Popped last, a validation error is often only the consequence of one of the others.
  return popped.then((errors) => errors.find(Boolean) ?? undefined);
}

/** The GPU refused some work, so there is no result. */
export class GpuFailure extends Error {
  constructor(work: string, cause: GPUError | string) {
    super(`The GPU could not ${work}: ${typeof cause === 'string' ? cause : cause.message}`);
  }
}
