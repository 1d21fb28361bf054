/**
 * Sorts the copies of a mesh into buckets, each of which draws one surface. The few copies that are large on screen get
 * a surface each, with true view-dependent density. The others share the levels of a ladder.
 */
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import { isShapedByWorld } from '../../core/settings/view.ts';
import { identity } from '../../core/vector.ts';
import { MAIN_BUCKET, sum, worldOf, type BucketOwner, type CopiesInput } from './buckets.ts';
import { dependsOnPosition, Ladder, LADDER_SIZE } from './ladder.ts';
import { sortCopies, type Near } from './sort.ts';
import { greatestScale, Spheres } from './spheres.ts';

export class CopySorter {
  /** Each copy's bucket, padded to a multiple of 4, and the size of each bucket. */
  buckets = new Uint8Array(4);
  readonly sizes = new Uint32Array(BUCKET_COUNT);
  readonly spheres = new Spheres();
  /** How many levels the budget takes from every copy that shares one. */
  bias = 0;
  /** Whether there is more than the main bucket. */
  isSorted = false;
  private sorted: unknown[] = [];
  private ladder?: Ladder;
  private nearSettings?: ResolvedSettings;
  private near: Near[] = [];
  private visible?: Uint32Array;

  constructor(private readonly copies: BucketOwner) {}

  /** The copies in view, in each bucket. The GPU counts them too, but the CPU does not wait for it. */
  get visibleSizes(): Uint32Array {
    if (!this.visible) this.spheres.countInView(this.buckets, (this.visible = new Uint32Array(BUCKET_COUNT)));
    return this.visible;
  }

  follow(input: CopiesInput): void {
    const { mesh, settings, placements, cameras, allowance } = input;
    this.isSorted = placements.count > 1 && dependsOnPosition(settings.density);
    if (this.ladder?.settings !== settings || this.ladder.mesh !== mesh) {
      this.ladder = new Ladder(mesh, settings);
      // A copy's shadow needs the patches that the camera does not see.
      this.nearSettings = settings.cull === 'drop' ? { ...settings, cull: 'coarsen' } : settings;
    }
    const inputs = [placements.version, input.bounds, this.ladder, cameras, input.culls];
    if (inputs.some((value, i) => value !== this.sorted[i])) {
      if (placements.version !== this.sorted[0] || input.bounds !== this.sorted[1])
        this.spheres.update(placements, input.bounds);
      this.sorted = inputs;
      this.sort(input);
    }
    if (this.isSorted) return this.activateAll(input);
    const [{ index, camera, size }] = this.near;
    const shared = placements.count > 1 || placements.hasUnknown || cameras.length > 1 || size === 0;
    this.copies.activate(
      MAIN_BUCKET,
      this.nearSettings!,
      worldOf(placements, index),
      camera,
      shared,
      allowance,
    );
  }

  private sort({ placements: { count }, cameras, isImmediate, culls }: CopiesInput): void {
    const { spheres } = this;
    const padded = 4 * Math.ceil(count / 4);
    if (this.buckets.length !== padded) this.buckets = new Uint8Array(padded);
    spheres.lookThrough(culls && cameras.length === 1 ? cameras[0] : undefined);
    this.near = sortCopies(this.buckets, spheres, this.ladder!, cameras, isImmediate ? undefined : 1);
    const [buckets, sizes] = [this.buckets, this.sizes.fill(0)];
    // Adding to one counter again and again is slow, and most copies are in bucket 0.
    for (let index = 0; index < count; index++) if (buckets[index] > 0) sizes[buckets[index]]++;
    sizes[0] = count - sum([...sizes]);
    this.visible = undefined;
    this.copies.version++;
  }

  trianglesAt(level: number): number {
    const ladder = this.ladder!;
    const surface = this.copies.existing(level);
    const isCounted = surface?.mesh === ladder.mesh && surface.report?.settings === ladder.settingsAt(level);
    return isCounted
      ? Math.min(surface.report!.demand, ladder.settings.maxTriangles)
      : ladder.estimate(level);
  }

  /** Sets the bias, and returns the triangles that are left for the near copies to add to their own. */
  private fitBudget({ settings, allowance, hasOwnBudget }: CopiesInput): number {
    const { least } = this.copies;
    const nearWish = sum(this.near.map(({ level }) => this.ladder!.estimate(level + 2)));
    const added = (sizes: Uint32Array, bias: number): number =>
      sum(
        Array.from(
          sizes.subarray(0, MAIN_BUCKET),
          (size, level) => size && size * Math.max(this.trianglesAt(Math.max(level - bias, 0)) - least, 0),
        ),
      );
    const spareFor = (sizes: Uint32Array): number => {
      const inputs = least * sum([...sizes]);
      return Math.max(Math.min(allowance - inputs, settings.maxTriangles - (hasOwnBudget ? inputs : 0)), 0);
    };
    // Counting the copies in view takes a while, and is needless where all of them fit.
    const sizes = added(this.sizes, 0) + nearWish <= spareFor(this.sizes) ? this.sizes : this.visibleSizes;
    const spare = spareFor(sizes);
    for (this.bias = 0; this.bias < LADDER_SIZE; this.bias++)
      if (added(sizes, this.bias) <= spare - Math.min(nearWish, spare / 2)) break;
    return Math.max(spare - added(sizes, this.bias), 0);
  }

  private activateAll(input: CopiesInput): void {
    const { settings, placements, cameras, isImmediate } = input;
    const ladder = this.ladder!;
    const spare = this.fitBudget(input);
    const weights = this.near.map(({ level }) => ladder.estimate(level));
    const worlds = this.near.map(({ index }) => worldOf(placements, index));
    this.near.forEach(({ camera }, slot) => {
      const allowance = this.copies.least + Math.floor((spare * weights[slot]) / sum(weights));
      this.copies.activate(
        MAIN_BUCKET + slot,
        this.nearSettings!,
        worlds[slot],
        camera,
        cameras.length > 1 || !isImmediate,
        allowance,
      );
    });

    // Where the world shapes the surface, the shared levels take that of the largest copy.
    const world = isShapedByWorld(settings) || settings.hooks ? worlds[0] : identity;
    const levels = new Set<number>();
    this.sizes.subarray(0, MAIN_BUCKET).forEach((size, level) => {
      if (size === 0) return;
      levels.add(Math.max(level - this.bias, 0));
      // The next level up is made to be counted, since the budget may allow it after all.
      if (this.bias > 0) levels.add(Math.max(level - this.bias + 1, 0));
    });
    for (const level of levels) {
      const camera = ladder.cameraAt(level, greatestScale(world) || 1) ?? this.near[0].camera;
      this.copies.activate(level, ladder.settingsAt(level), world, camera, false, Infinity);
    }
  }
}
