import {
  BORDER,
  facingAt,
  isOnRim,
  nodesByCorner,
  spansBySite,
  type TileState,
} from '../../borders/rules.ts';
import type { Tile } from '../../borders/tile.ts';
import type { Border, Side, Span } from '../../borders/tiling.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { vec3At } from '../../vector.ts';
import { Arena } from '../batch/arena.ts';
import { HEADER_WORDS, records } from './pool-records.ts';

interface Block {
  at: number;
  words: number;
}

/** The pool has grown to the device's limit. */
export class PoolOverflow extends Error {}

/** Words to be uploaded, some of them floats. */
class Words {
  readonly integers: Uint32Array;
  readonly floats: Float32Array;

  constructor(count: number) {
    this.integers = new Uint32Array(count);
    this.floats = new Float32Array(this.integers.buffer);
  }

  set<Field extends string>(
    at: number,
    layout: Record<Field, number>,
    values: { [F in Field]?: number },
  ): void {
    for (const field in values) this.integers[at + layout[field]] = values[field]!;
  }
}

/** Keeps the records of tiles and borders in one buffer, where each comes and goes without moving the others. */
export class BorderPool {
  private readonly arena: Arena;
  /** For each tile, border or side, its blocks by their jobs. */
  private readonly blocks = new Map<object, Record<string, Block>>();

  constructor(device: GPUDevice) {
    this.arena = new Arena(device, { pool: 4 });
    this.arena.allocate(HEADER_WORDS);
  }

  get buffer(): GPUBuffer {
    return this.arena.buffers.pool;
  }

  addressOf(owner: Tile | Border): number {
    return this.blocks.get(owner)!.record.at;
  }

  sideAddress({ border, index }: Side): number {
    return this.addressOf(border) + records.border.size + records.side.size * index;
  }

  /** Its world matrix. */
  writePlace(tile: Tile): void {
    const layout = records.tile;
    const { floats } = new Words(layout.patches);
    const origin = vec3At(tile.world, 12);
    floats.set(
      [0, 4, 8].flatMap((at) => vec3At(tile.world, at)),
      layout.linear,
    );
    floats.set(tile.inverse.flat(), layout.inverseRows);
    floats.set(origin, layout.origin);
    floats.set(
      origin.map((value) => value - Math.fround(value)),
      layout.originRest,
    );
    floats[layout.quantum] = tile.quantum;
    this.write(this.reserve(tile, 'record', layout.size), floats);
  }

  /** Makes a border's records, or gives it new capacities. Samples stay, but for those of a side whose capacity changes. */
  writeBorder(border: Border, capacities: number[]): void {
    const { sides, nodes } = border;
    const isNew = !this.blocks.has(border);
    const at = this.reserve(border, 'record', records.border.size + records.side.size * sides.length);
    const points = capacities.reduce((sum, capacity) => sum + capacity, nodes.length);
    this.writeField(at + records.border.sideCount, sides.length);
    this.writeField(at + records.border.keys, this.reserve(border, 'keys', points));
    sides.forEach((side, index) => {
      const [own, layout, capacity] = [this.sideAddress(side), records.side, capacities[index]];
      this.writeField(own + layout.points, this.reserve(side, 'points', records.point.size * points));
      this.writeField(own + layout.samples, this.reserve(side, 'samples', records.sample.size * capacity));
      this.writeField(own + layout.capacity, capacity);
      if (!isNew) return;
      const ends = new Words(records.end.size * nodes.length);
      nodes.forEach((_, end) => {
        ends.set(records.end.size * end, records.end, { tile: this.addressOf(side.tile) });
        ends.floats.set(facingAt(side, end), records.end.size * end + records.end.facing);
      });
      this.write(own + layout.ends, Uint32Array.of(this.upload(side, 'ends', ends.integers), nodes.length));
    });
  }

  /** After `writeBorder` for all its related borders. */
  writeNodes(border: Border): void {
    const lists = border.nodes.map((node) =>
      node.flatMap(({ border, index }) =>
        border.sides.map((side) => this.blocks.get(side)!.ends.at + records.end.size * index),
      ),
    );
    const words = [...lists.flatMap(({ length }) => [0, length]), ...lists.flat()];
    const at = this.reserve(border, 'nodes', words.length);
    let next = at + 2 * lists.length;
    lists.forEach(({ length }, end) => (words[2 * end] = (next += length) - length));
    this.write(at, Uint32Array.from(words));
    this.writeField(this.addressOf(border) + records.border.nodes, at);
  }

  /** The patches of a tile that touch a border, and their spans. */
  writeSpans(tile: Tile, { settings, sides }: TileState): void {
    const [bySite, byCorner] = [spansBySite(sides.keys()), nodesByCorner(sides.keys())];
    const patchOf = (site: number): number => Math.floor(site / SITES_PER_PATCH);
    const patches = [...new Set([...bySite.keys(), ...byCorner.keys()].map(patchOf))].sort((a, b) => a - b);
    const spans = [...bySite.values()].flat();
    const firstSpan = records.patch.size * patches.length;
    const words = new Words(firstSpan + records.span.size * spans.length);
    const start = this.reserve(tile, 'spans', words.integers.length);
    const addresses = new Map<Span, number>();
    spans.forEach((span, index) => {
      const { side, stretch, from, to } = span;
      const at = firstSpan + records.span.size * index;
      addresses.set(span, start + at);
      words.set(at, records.span, {
        border: this.addressOf(side.border),
        side: this.sideAddress(side),
        stretch,
        from,
        to,
        isReversed: Number(span.isReversed),
        isOnRim: Number(isOnRim(span, settings)),
      });
      words.floats[at + records.span.scale] = BORDER.STRETCH_STEPS / (to - from);
    });
    patches.forEach((number, index) => {
      words.set(records.patch.size * index, records.patch, { number });
      for (let k = 0; k < 3; k++) {
        const node = byCorner.get(SITES_PER_PATCH * number + k);
        const along = bySite.get(SITES_PER_PATCH * number + 3 + k);
        words.set(records.patch.size * index + k, records.patch, {
          nodes: node ? 2 * addresses.get(node.span)! + Number(node.isTo) : 0,
          spans: along ? addresses.get(along[0]) : 0,
          spanCounts: along?.length ?? 0,
        });
      }
    });
    this.write(start, words.integers);
    this.write(this.addressOf(tile) + records.tile.patches, Uint32Array.of(start, patches.length));
  }

  /** `room` is for all that the tile may add, and `spare` the most that it will be while its sides stay. */
  writeRoom(tile: Tile, { sides }: TileState, room: number, spare: number): void {
    const additions = this.reserve(tile, 'additions', records.addition.size * spare);
    this.write(this.addressOf(tile) + records.tile.additions, Uint32Array.of(additions, room, 0));
    for (const [side, { crowded, room }] of sides)
      this.write(this.sideAddress(side) + records.side.crowded, Uint32Array.of(crowded, room));
  }

  /** Forgets a tile or a border. */
  release(owner: Tile | Border): void {
    for (const each of [owner, ...('sides' in owner ? owner.sides : [])]) {
      for (const { at, words } of Object.values(this.blocks.get(each) ?? {})) this.arena.release(at, words);
      this.blocks.delete(each);
    }
  }

  dispose(): void {
    this.arena.dispose();
  }

  /** A block of the same size stays where it is. */
  private reserve(owner: object, job: string, words: number): number {
    const { arena } = this;
    const blocks = this.blocks.get(owner) ?? this.blocks.set(owner, {}).get(owner)!;
    if (blocks[job]?.words === words) return blocks[job].at;
    if (arena.end + words > arena.limit) throw new PoolOverflow();
    if (blocks[job]) arena.release(blocks[job].at, blocks[job].words);
    return (blocks[job] = { at: arena.allocate(words), words }).at;
  }

  private upload(owner: object, job: string, data: Uint32Array): number {
    const at = this.reserve(owner, job, data.length);
    this.write(at, data);
    return at;
  }

  private write(at: number, data: ArrayBufferView): void {
    this.arena.write('pool', at, data);
  }

  private writeField(at: number, value: number): void {
    this.write(at, Uint32Array.of(value));
  }
}
