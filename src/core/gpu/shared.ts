/** A GPU resource that several tessellators use. The last to release it destroys it. */
export interface Lease<Resource> {
  readonly resource: Resource;
  release(): void;
}

interface Entry<Resource> {
  resource: Resource;
  users: number;
}

/** Makes one resource for each device and key. */
export function shared<Key extends object, Resource extends { destroy(): void }>(
  create: (device: GPUDevice, key: Key) => Resource,
): (device: GPUDevice, key: Key) => Lease<Resource> {
  const byDevice = new WeakMap<GPUDevice, Map<Key, Entry<Resource>>>();
  return (device, key) => {
    const entries = byDevice.get(device) ?? new Map<Key, Entry<Resource>>();
    const entry = entries.get(key) ?? { resource: create(device, key), users: 0 };
    byDevice.set(device, entries.set(key, entry));
    entry.users++;
    return {
      resource: entry.resource,
      release: () => {
        if (--entry.users > 0) return;
        entries.delete(key);
        entry.resource.destroy();
      },
    };
  };
}
