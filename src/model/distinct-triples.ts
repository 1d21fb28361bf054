import { HashChains, mixHash } from '../core/mesh/hash-chains.ts';

const hashOf = (a: number, b: number, c: number): number => mixHash(mixHash(mixHash(1, a), b), c);

/** Numbers triples of integers in the order in which they first appear, each in constant time. */
export class DistinctTriples {
  /** The first, second and third integer of each. */
  readonly columns: [number[], number[], number[]] = [[], [], []];
  private capacity = 0;
  private chains = new HashChains(0);

  numberOf(a: number, b: number, c: number): number {
    const [first, second, third] = this.columns;
    const hash = hashOf(a, b, c);
    for (let item = this.chains.first(hash); item >= 0; item = this.chains.next(item)) {
      if (first[item] === a && second[item] === b && third[item] === c) return item;
    }
    if (first.length === this.capacity) this.grow();
    this.chains.add(hash, first.length);
    second.push(b);
    third.push(c);
    return first.push(a) - 1;
  }

  private grow(): void {
    const [first, second, third] = this.columns;
    this.capacity = 2 * this.capacity + 64;
    this.chains = new HashChains(this.capacity);
    first.forEach((a, item) => this.chains.add(hashOf(a, second[item], third[item]), item));
  }
}
