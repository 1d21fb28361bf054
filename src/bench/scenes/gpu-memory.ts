/** Counts the bytes of the buffers and textures that a page has made and not destroyed. */

function texelBytes(format: string): number {
  const [, channels, bits] = /^([rgba]+)(\d+)/.exec(format) ?? [];
  // Depth and packed formats take four, or near enough.
  return channels ? (channels.length * Number(bits)) / 8 : 4;
}

function bytesOf(resource: GPUBuffer | GPUTexture): number {
  if ('size' in resource) return resource.size;
  const { width, height, depthOrArrayLayers, sampleCount, mipLevelCount, format } = resource;
  return (
    width * height * depthOrArrayLayers * sampleCount * texelBytes(format) * (mipLevelCount > 1 ? 4 / 3 : 1)
  );
}

/** Call it before the device is made. It returns a function that gives the count. */
export function watchGpuMemory(): () => number {
  const sizes = new WeakMap<object, number>();
  let total = 0;
  for (const name of ['createBuffer', 'createTexture'] as const) {
    const create = GPUDevice.prototype[name];
    Reflect.set(GPUDevice.prototype, name, function (this: GPUDevice, descriptor: object) {
      const resource = Reflect.apply(create, this, [descriptor]);
      sizes.set(resource, bytesOf(resource));
      total += bytesOf(resource);
      return resource;
    });
  }
  for (const { prototype } of [GPUBuffer, GPUTexture]) {
    const { destroy } = prototype;
    prototype.destroy = function (): undefined {
      total -= sizes.get(this) ?? 0;
      sizes.delete(this);
      return destroy.call(this);
    };
  }
  return () => total;
}
