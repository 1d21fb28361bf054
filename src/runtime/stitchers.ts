/** What the schedulers know of shared borders. The work is in borders/, which only a page that uses it downloads. */
import type { Stitcher, Surface, Stitchable } from './surface.ts';

/** A scheduler's stitchers: one for each `SharedBorders` that any of its surfaces has joined. */
export class Stitchers<Kind extends Stitcher> {
  readonly all = new Map<Stitchable, Kind>();

  constructor(private readonly create: (borders: Stitchable) => Kind) {}

  /** Call it before the surfaces run, since it may change them. */
  follow(surfaces: Surface[]): void {
    const joined = new Map<Stitchable, Surface[]>();
    for (const surface of surfaces) {
      const borders = surface.joint?.borders;
      if (!borders) continue;
      if (!this.all.has(borders)) this.all.set(borders, this.create(borders));
      (joined.get(borders) ?? joined.set(borders, []).get(borders)!).push(surface);
    }
    for (const [borders, stitcher] of this.all) {
      stitcher.follow(joined.get(borders) ?? []);
      if (joined.has(borders)) continue;
      stitcher.dispose();
      this.all.delete(borders);
    }
  }

  isSettled(surface: Surface): boolean {
    return !surface.joint || Boolean(this.all.get(surface.joint.borders)?.isSettled(surface));
  }
}
