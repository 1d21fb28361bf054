/** What naga objects to in each shader. */
export default async function validate(device, shaders) {
  const faults = [];
  const compiled = new Set();
  for (const { label, code, constants } of shaders) {
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ label, code });
    // A pipeline also tries naga's overrides and its back end. That is slow, so it is done once for each pass.
    const pass = JSON.stringify([label, constants]);
    if (constants && !compiled.has(pass))
      device.createComputePipeline({ label, layout: 'auto', compute: { module, constants } });
    compiled.add(pass);
    const error = await device.popErrorScope();
    if (error) faults.push(`${label}: ${error.message}`);
  }
  return faults;
}
