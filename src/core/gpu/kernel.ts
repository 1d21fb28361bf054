import { COMPUTE_STAGE } from './flags.ts';
import { link, workgroupSizeOf } from './shaders/link.ts';
import { isSoftware } from './software.ts';

const MAX_WORKGROUPS_IN_ROW = 65_535;

export type Resources = Record<string, GPUBuffer | GPUTextureView | GPUSampler>;

type Modules = Record<string, string>;

export interface Variant {
  /** The name of a boolean `override` in the WGSL, which is set to true. */
  enable?: string;
  /** On a software adapter, which takes seconds over a shader, compiles it only when it first runs. */
  lazy?: boolean;
}

type Binding = GPUBindGroupLayoutEntry & { name: string };

const sampleTypes: Record<string, GPUTextureSampleType> = { u32: 'uint', i32: 'sint' };

// An automatic layout would ask for filterable textures, which 32-bit floats are not everywhere.
function bindingsOf(source: string): Binding[] {
  return [...source.matchAll(/@binding\((\d+)\) var(?:<(.+?)>)? (\w+): (\w+)(?:<(\w+))?/g)].map(
    ([, number, space, name, type, format]) => {
      const binding = { name, binding: Number(number), visibility: COMPUTE_STAGE };
      if (type === 'sampler') return { ...binding, sampler: { type: 'non-filtering' } };
      if (type === 'texture_storage_2d')
        return { ...binding, storageTexture: { format: format as GPUTextureFormat } };
      if (!space) return { ...binding, texture: { sampleType: sampleTypes[format] ?? 'unfilterable-float' } };
      if (space === 'uniform') return { ...binding, buffer: { type: 'uniform' } };
      return { ...binding, buffer: { type: space === 'storage' ? 'read-only-storage' : 'storage' } };
    },
  );
}

/** A compute pipeline whose resources are bound by the names they have in its WGSL. */
export class Kernel {
  private static readonly compiled = new WeakMap<GPUDevice, Map<string, Promise<Kernel>>>();

  private readonly layout: GPUBindGroupLayout;
  private readonly bindings: Binding[];
  private readonly code: string;
  private readonly workgroupSize: number;
  private readonly variants = new WeakMap<Modules, Kernel>();
  private pipeline?: GPUComputePipeline;

  /** It is compiled when it first runs. `replaced` takes the place of the modules of those names. */
  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly source: string,
    private readonly enable?: string,
    private readonly replaced?: Modules,
  ) {
    this.code = link(source, replaced);
    this.workgroupSize = workgroupSizeOf(source);
    this.bindings = bindingsOf(this.code);
    this.layout = device.createBindGroupLayout({ label, entries: this.bindings });
  }

  /** Compiles each source once for a device. `replaced` is the same in every call. */
  static compile(
    device: GPUDevice,
    label: string,
    source: string,
    variant: Variant = {},
    replaced?: Modules,
  ): Promise<Kernel> {
    const key = `${label}${variant.enable}${source}`;
    const cache = Kernel.compiled.get(device) ?? new Map<string, Promise<Kernel>>();
    Kernel.compiled.set(device, cache);
    if (!cache.has(key)) cache.set(key, Kernel.build(device, label, source, variant, replaced));
    return cache.get(key)!;
  }

  /** The same, without caching it. */
  static async build(
    device: GPUDevice,
    label: string,
    source: string,
    variant: Variant,
    replaced?: Modules,
  ): Promise<Kernel> {
    const kernel = new Kernel(device, label, source, variant.enable, replaced);
    if (!(variant.lazy && isSoftware(device.adapterInfo)))
      kernel.pipeline = await device.createComputePipelineAsync(kernel.describe());
    return kernel;
  }

  /** The same pass with more modules replaced, or itself where it includes none of them. */
  with(modules?: Modules): Kernel {
    if (!modules) return this;
    if (!this.variants.has(modules)) {
      const { device, label, source, enable, replaced } = this;
      const variant = new Kernel(device, label, source, enable, { ...replaced, ...modules });
      this.variants.set(modules, variant.code === this.code ? this : variant);
    }
    return this.variants.get(modules)!;
  }

  bind(resources: Resources): GPUBindGroup {
    const entries = this.bindings.map(({ binding, name, buffer }) => ({
      binding,
      resource: buffer ? { buffer: resources[name] as GPUBuffer } : resources[name],
    }));
    return this.device.createBindGroup({ label: this.layout.label, layout: this.layout, entries });
  }

  dispatch(pass: GPUComputePassEncoder, bindGroup: GPUBindGroup, threads: number, rounds = 1): void {
    const workgroups = Math.ceil(threads / this.workgroupSize);
    const rows = Math.ceil(workgroups / MAX_WORKGROUPS_IN_ROW);
    pass.setPipeline((this.pipeline ??= this.device.createComputePipeline(this.describe())));
    pass.setBindGroup(0, bindGroup);
    for (let round = 0; round < rounds; round++) pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
  }

  private describe(): GPUComputePipelineDescriptor {
    const { device, label, code, enable } = this;
    return {
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [this.layout] }),
      compute: {
        module: device.createShaderModule({ label, code }),
        constants: enable ? { [enable]: 1 } : {},
      },
    };
  }
}
