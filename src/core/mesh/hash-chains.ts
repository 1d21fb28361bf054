/** Items 0..capacity-1, chained by hash in two typed arrays. A `Map` is several times slower and larger. */
export class HashChains {
  private readonly heads: Int32Array;
  private readonly links: Int32Array;

  constructor(capacity: number) {
    this.heads = new Int32Array(Math.ceil(1.5 * capacity) + 1).fill(-1);
    this.links = new Int32Array(capacity);
  }

  add(hash: number, item: number): void {
    const bucket = (hash >>> 1) % this.heads.length;
    this.links[item] = this.heads[bucket];
    this.heads[bucket] = item;
  }

  /** The first item that may have this hash, or -1. */
  first(hash: number): number {
    return this.heads[(hash >>> 1) % this.heads.length];
  }

  next(item: number): number {
    return this.links[item];
  }
}

export function mixHash(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
