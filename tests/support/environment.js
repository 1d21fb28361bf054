// Jest's environment for every test file. This module is loaded once for each worker, and so outlives the files.
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { create } from 'webgpu';

// While the GPU works, Dawn polls it with setImmediate, which takes a core from the software adapter.
const { setImmediate } = globalThis;
const isDawns = (callback) => callback.name === '' && String(callback).includes('[native code]');
globalThis.setImmediate = Object.defineProperties(
  (callback, ...input) => (isDawns(callback) ? setTimeout(callback, 1) : setImmediate(callback, ...input)),
  Object.getOwnPropertyDescriptors(setImmediate),
);

// Dawn crashes if this is collected while a device lives.
let gpu;
let shared;

/** Dawn does not compile a pipeline again while an equal one lives, so this keeps them all for later files. */
function keepPipelines(device) {
  const kept = [];
  for (const method of ['createComputePipeline', 'createComputePipelineAsync', 'createRenderPipeline']) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => kept[kept.push(create(descriptor)) - 1];
  }
}

async function requestAdapter() {
  const adapter = await (gpu ??= create([])).requestAdapter();
  if (!adapter)
    throw new Error('There is no WebGPU adapter. Run the tests with `npm test`, which provides one.');
  return adapter;
}

/** A device with default limits and no features. Once it is lost, the next call makes another. */
async function sharedDevice() {
  if (!shared) {
    shared = await (await requestAdapter()).requestDevice();
    shared.lost.then(() => (shared = undefined));
    keepPipelines(shared);
  }
  return shared;
}

// In jest's sandbox, each use of a global calls into Node, which makes loops over pixels several times slower. A
// constant of the same name is found first, by our modules and by those of packages.
const builtIns = `const {
  Array, ArrayBuffer, BigInt, Boolean, DataView, Map, Math, Number, Object, Set, String, Symbol, isFinite, isNaN,
  Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array,
} = globalThis;`;

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    Object.assign(this.global, { requestAdapter, sharedDevice });
    runInContext(builtIns, this.context);
  }
}
