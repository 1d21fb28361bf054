import type { Tile } from '../../borders/tile.ts';
import type { Border, Side } from '../../borders/tiling.ts';
import { createStorage, writeBuffer } from '../buffers.ts';
import { BUFFER, WORKGROUP_SIZE } from '../flags.ts';
import type { Resources } from '../kernel.ts';
import { writesIndices } from '../passes/pass.ts';
import type { Pipeline } from '../pipeline.ts';
import { Readback } from '../readback.ts';
import { BorderPool } from './border-pool.ts';
import { borderKernels, CROWDED_LIMIT, HEADER_WORDS, type BorderKernels } from './pool-records.ts';

/** A tile, and the pipeline that holds its tessellation. */
export interface Tessellated {
  tile: Tile;
  pipeline: Pipeline;
}

export interface Stitching {
  /** The tiles that have just been tessellated, and all their sides. */
  gathered: Tessellated[];
  sides: Side[];
  borders: Border[];
  fanned: Tessellated[];
}

type TilePass = 'gather' | 'fan' | 'finish';

interface TileBindings {
  address: GPUBuffer;
  pool?: GPUBuffer;
  resources?: Resources;
  groups: Partial<Record<TilePass, GPUBindGroup>>;
}

/** The passes that stitch tiles: three for each tile, and two for all of them. */
export class BorderPasses {
  readonly pool: BorderPool;
  private readonly kernels: BorderKernels;
  private readonly readback: Readback;
  private readonly tiles = new Map<Tile, TileBindings>();
  private readonly jobs: Partial<Record<'clear' | 'blend', GPUBuffer>> = {};
  private crowdedCount = 0;

  constructor(private readonly device: GPUDevice) {
    this.pool = new BorderPool(device);
    this.kernels = borderKernels(device);
    this.readback = new Readback(device);
  }

  /** Call it at most once for each submit. */
  encode(encoder: GPUCommandEncoder, { gathered, sides, borders, fanned }: Stitching): void {
    const pass = encoder.beginComputePass({ label: 'borders' });
    this.dispatchJobs(
      pass,
      'clear',
      sides.map((side) => this.pool.sideAddress(side)),
    );
    for (const each of gathered) this.dispatchTile(pass, 'gather', each);
    this.dispatchJobs(
      pass,
      'blend',
      borders.map((border) => this.pool.addressOf(border)),
    );
    const fresh = new Set(gathered.map(({ tile }) => tile));
    for (const each of fanned) {
      // A tile whose neighbour alone has changed keeps its vertices, and only takes back its last fans.
      for (const step of fresh.has(each.tile) ? [] : each.pipeline.steps)
        if (writesIndices(step.name)) step.dispatch(pass);
      each.pipeline.isStitched = true;
      this.dispatchTile(pass, 'fan', each);
      this.dispatchTile(pass, 'finish', each);
    }
    pass.end();
  }

  /** The samples of the sides that have lately had nearly too many, by their addresses. */
  async readCrowded(): Promise<Map<number, number>> {
    const [bytes] = await this.readback.readSmall([{ buffer: this.pool.buffer, bytes: 4 * HEADER_WORDS }]);
    const words = new Uint32Array(bytes);
    const crowded = new Map<number, number>();
    for (let entry = Math.max(this.crowdedCount, words[0] - CROWDED_LIMIT); entry < words[0]; entry++)
      crowded.set(words[1 + 2 * (entry % CROWDED_LIMIT)], words[2 + 2 * (entry % CROWDED_LIMIT)]);
    this.crowdedCount = words[0];
    return crowded;
  }

  release(tile: Tile): void {
    this.tiles.get(tile)?.address.destroy();
    this.tiles.delete(tile);
    this.pool.release(tile);
  }

  dispose(): void {
    for (const { address } of this.tiles.values()) address.destroy();
    for (const buffer of Object.values(this.jobs)) buffer.destroy();
    this.readback.dispose();
    this.pool.dispose();
  }

  private dispatchJobs(pass: GPUComputePassEncoder, name: 'clear' | 'blend', addresses: number[]): void {
    if (addresses.length === 0) return;
    const words = Uint32Array.from([addresses.length, ...addresses]);
    if ((this.jobs[name]?.size ?? 0) < words.byteLength) {
      this.jobs[name]?.destroy();
      this.jobs[name] = createStorage(this.device, `borders to ${name}`, 2 * words.byteLength);
    }
    const [kernel, jobs] = [this.kernels[name], this.jobs[name]!];
    writeBuffer(this.device, jobs, words);
    kernel.dispatch(pass, kernel.bind({ pool: this.pool.buffer, jobs }), WORKGROUP_SIZE * addresses.length);
  }

  private dispatchTile(pass: GPUComputePassEncoder, name: TilePass, { tile, pipeline }: Tessellated): void {
    if (!this.tiles.has(tile)) {
      const address = createStorage(
        this.device,
        'tile',
        Uint32Array.of(this.pool.addressOf(tile)),
        BUFFER.uniform,
      );
      this.tiles.set(tile, { address, groups: {} });
    }
    const [own, kernel, pool, { resources }] = [
      this.tiles.get(tile)!,
      this.kernels[name],
      this.pool.buffer,
      pipeline,
    ];
    if (own.pool !== pool || own.resources !== resources) Object.assign(own, { pool, resources, groups: {} });
    const group = (own.groups[name] ??= kernel.bind({ ...resources, pool, tile: own.address }));
    kernel.dispatch(pass, group, name === 'finish' ? 1 : pipeline.capacity.triangles);
  }
}
