export const isSoftware = (info: GPUAdapterInfo): boolean =>
  info.isFallbackAdapter ||
  /swiftshader|llvmpipe|software|warp/i.test(`${info.architecture} ${info.description}`);
