/**
 * Sorts the copies of a mesh into buckets, each of which draws one surface. The few copies that are large on screen get
 * a surface each, with true view-dependent density. The others share the levels of a ladder.
 */
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import { needsCamera, needsWorld, pokeFactor, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { isShapedByWorld, type MeshView, type ResolvedCamera } from '../../core/settings/view.ts';
import type { Bounds, Pose, Stats } from '../../core/types.ts';
import { identity } from '../../core/vector.ts';
import { Surface, type Report } from '../surface.ts';
import { dependsOnPosition, Ladder, LADDER_SIZE } from './ladder.ts';
import { MAIN_BUCKET, sortCopies, type Near } from './sort.ts';
import { greatestScale, Spheres, worldOf, type Placements } from './spheres.ts';

export { MAIN_BUCKET };

export interface CopiesInput {
  mesh: PreparedMesh;
  settings: ResolvedSettings;
  bounds: Bounds;
  placements: Placements;
  /** The array stays the same object for as long as no camera changes. */
  cameras: ResolvedCamera[];
  /** Whether copies that the only camera does not see are left out of its picture. */
  culls: boolean;
  time: number;
  pose?: Pose;
  /** Its part of a shared budget. */
  allowance: number;
  /** Whether `maxTriangles` is the user's own, and so also counts the input triangles of every copy. */
  hasOwnBudget: boolean;
  /** Whether a surface follows its copy within the frame. If not, none is fitted to one copy's view. */
  isImmediate: boolean;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export class Copies {
  /** Each copy's bucket, padded to a multiple of 4, and the size of each bucket. */
  buckets = new Uint8Array(4);
  readonly sizes = new Uint32Array(BUCKET_COUNT);
  readonly spheres = new Spheres();
  /** Changes when a copy may be in another bucket, or has moved into or out of view. */
  version = 0;
  /** The surfaces that must be current. */
  readonly active: Surface[] = [];
  /** How many levels the budget takes from every copy that shares one. */
  private bias = 0;
  private readonly surfaces: Surface[] = [];
  private input?: CopiesInput;
  private sorted: unknown[] = [];
  private ladder?: Ladder;
  private nearSettings?: ResolvedSettings;
  private near: Near[] = [];
  private visible?: Uint32Array;
  private readonly view: MeshView = { world: identity };

  constructor(private readonly onReport: (report: Report) => void) {}

  /** That of the copy that looks largest. */
  get main(): Surface {
    return this.surfaceAt(MAIN_BUCKET);
  }

  /** Every surface that it has made. */
  get all(): Surface[] {
    return this.surfaces.filter(Boolean);
  }

  /** Whether there is more than the main bucket. */
  get isSorted(): boolean {
    return (
      this.input !== undefined &&
      this.input.placements.count > 1 &&
      dependsOnPosition(this.input.settings.density)
    );
  }

  surfaceOf(bucket: number): Surface {
    return this.surfaceAt(bucket < MAIN_BUCKET ? Math.max(bucket - this.bias, 0) : bucket);
  }

  follow(input: CopiesInput): void {
    this.input = input;
    const { mesh, settings, placements, cameras, allowance } = input;
    this.active.length = 0;
    if (!placements.isInstanced && cameras.length <= 1) {
      // Most meshes are drawn once, for one camera.
      this.sorted.length = 0;
      return this.activate(MAIN_BUCKET, settings, placements.matrices, cameras[0], false, allowance);
    }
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
    this.activate(MAIN_BUCKET, this.nearSettings!, worldOf(placements, index), camera, shared, allowance);
  }

  /** The copies in view, in each bucket. The GPU counts them too, but the CPU does not wait for it. */
  get visibleSizes(): Uint32Array {
    if (this.visible && this.sorted.length > 0) return this.visible;
    const visible = (this.visible = new Uint32Array(BUCKET_COUNT));
    if (this.sorted.length === 0)
      visible[MAIN_BUCKET] = Number(this.main.report?.statistics.patches.visible !== 0);
    else this.spheres.countInView(this.buckets, visible);
    return visible;
  }

  /** The triangles that the copies in view draw. */
  get triangles(): number {
    const drawn = (bucket: number): number => this.surfaceOf(bucket).report?.statistics.triangles ?? 0;
    return sum(Array.from(this.visibleSizes, (size, bucket) => size && size * drawn(bucket)));
  }

  /** The main surface has only a part of the budget. This gives the whole, and how far it lowers any copy. */
  sharedBudget({ budget }: Stats): Partial<Stats['budget']> {
    if (!this.isSorted || budget.loweredByDevice) return {};
    const { settings, allowance } = this.input!;
    return {
      triangles: Math.min(settings.maxTriangles, allowance),
      factorScale: Math.min(budget.factorScale, 2 ** (-this.bias / 2)),
    };
  }

  /** For a shared budget: the triangles that it needs with no patch cut, and those that it would like. */
  get claim(): { least: number; demand: number } {
    const { least } = this;
    const { settings } = this.input!;
    const demandOf = (bucket: number): number =>
      bucket < MAIN_BUCKET
        ? this.trianglesAt(bucket)
        : Math.min(this.surfaceAt(bucket).report?.demand ?? 0, settings.maxTriangles);
    if (!this.isSorted) return { least, demand: demandOf(MAIN_BUCKET) };
    const sizes = [...this.visibleSizes];
    return {
      least: least * sum(sizes),
      demand: sum(sizes.map((size, bucket) => size && size * demandOf(bucket))),
    };
  }

  /** The triangles of one copy with no patch cut. */
  private get least(): number {
    return this.input!.mesh.patchCount * pokeFactor(this.input!.settings);
  }

  private surfaceAt(bucket: number): Surface {
    return (this.surfaces[bucket] ??= new Surface(this.onReport));
  }

  /** Passes on only what the settings depend on, so that nothing else makes the surface run again. */
  private activate(
    bucket: number,
    settings: ResolvedSettings,
    world: ArrayLike<number>,
    camera: ResolvedCamera | undefined,
    shared: boolean,
    allowance: number,
  ): void {
    const { view } = this;
    const { mesh, time, pose } = this.input!;
    view.world = needsWorld(settings) ? world : identity;
    view.camera = needsCamera(settings) ? camera : undefined;
    view.shared = shared && view.camera !== undefined;
    view.time = time;
    view.pose = pose;
    const surface = this.surfaceAt(bucket);
    surface.follow(mesh, settings, view, allowance);
    this.active.push(surface);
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
    this.version++;
  }

  private trianglesAt(level: number): number {
    const ladder = this.ladder!;
    const surface: Surface | undefined = this.surfaces[level];
    const isCounted = surface?.mesh === ladder.mesh && surface.report?.settings === ladder.settingsAt(level);
    return isCounted
      ? Math.min(surface.report!.demand, ladder.settings.maxTriangles)
      : ladder.estimate(level);
  }

  /** Sets the bias, and returns the triangles that are left for the near copies to add to their own. */
  private fitBudget({ settings, allowance, hasOwnBudget }: CopiesInput): number {
    const { least } = this;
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
      const allowance = this.least + Math.floor((spare * weights[slot]) / sum(weights));
      this.activate(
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
      this.activate(level, ladder.settingsAt(level), world, camera, false, Infinity);
    }
  }
}
