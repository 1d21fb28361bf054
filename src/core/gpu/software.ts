/** Before Chrome 132 a device does not say what its adapter is, and is then taken for a real GPU. */
export const isSoftware = (info: GPUAdapterInfo | undefined): boolean =>
  info !== undefined &&
  (info.isFallbackAdapter ||
    /swiftshader|llvmpipe|software|warp/i.test(`${info.architecture} ${info.description}`));
