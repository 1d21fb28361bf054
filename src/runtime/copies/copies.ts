/** The surfaces of a mesh and its instances. A mesh that is drawn once has one, and `CopySorter` chooses those of others. */
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import { needsCamera, needsWorld, pokeFactor, type ResolvedSettings } from '../../core/settings/resolve.ts';
import type { MeshView, ResolvedCamera } from '../../core/settings/view.ts';
import type { Stats } from '../../core/types.ts';
import { identity } from '../../core/vector.ts';
import { Surface, type Report } from '../surface.ts';
import { MAIN_BUCKET, sum, worldOf, type BucketOwner, type CopiesInput } from './buckets.ts';
import type { CopySorter } from './copy-sorter.ts';

export class Copies implements BucketOwner {
  /** Absent for a mesh that is drawn once, and until its code has arrived. */
  sorter?: CopySorter;
  /** Changes when a copy may be in another bucket, or has moved into or out of view. */
  version = 0;
  /** The surfaces that must be current. */
  readonly active: Surface[] = [];
  private readonly surfaces: Surface[] = [];
  private input?: CopiesInput;
  private readonly view: MeshView = { world: identity };

  /** `sorterClass` starts its download, and gives nothing until it has arrived. */
  constructor(
    private readonly onReport: (report: Report) => void,
    private readonly sorterClass: () => typeof CopySorter | undefined,
  ) {}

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
    return this.sorter?.isSorted ?? false;
  }

  surfaceOf(bucket: number): Surface {
    return this.surfaceAt(bucket < MAIN_BUCKET ? Math.max(bucket - (this.sorter?.bias ?? 0), 0) : bucket);
  }

  existing(bucket: number): Surface | undefined {
    return this.surfaces[bucket];
  }

  follow(input: CopiesInput): void {
    this.input = input;
    const { settings, placements, cameras, allowance } = input;
    this.active.length = 0;
    if (!placements.isInstanced && cameras.length <= 1) {
      // Most meshes are drawn once, for one camera.
      this.sorter = undefined;
      return this.activate(MAIN_BUCKET, settings, placements.matrices, cameras[0], false, allowance);
    }
    const Sorter = this.sorterClass();
    if (Sorter) return (this.sorter ??= new Sorter(this)).follow(input);
    // Meanwhile every copy draws the first one's surface, within its share of the budget.
    const share = Math.floor(Math.min(allowance, settings.maxTriangles) / placements.count);
    this.activate(
      MAIN_BUCKET,
      settings,
      worldOf(placements, 0),
      cameras[0],
      true,
      Math.max(share, this.least),
    );
  }

  /** The copies in view, in each bucket. */
  get visibleSizes(): Uint32Array {
    if (this.sorter) return this.sorter.visibleSizes;
    const visible = new Uint32Array(BUCKET_COUNT);
    if (this.main.report?.statistics.patches.visible !== 0)
      visible[MAIN_BUCKET] = this.input?.placements.count ?? 1;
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
      factorScale: Math.min(budget.factorScale, 2 ** (-this.sorter!.bias / 2)),
    };
  }

  /** For a shared budget: the triangles that it needs with no patch cut, and those that it would like. */
  get claim(): { least: number; demand: number } {
    const { least } = this;
    const { settings } = this.input!;
    const demandOf = (bucket: number): number =>
      bucket < MAIN_BUCKET
        ? this.sorter!.trianglesAt(bucket)
        : Math.min(this.surfaceAt(bucket).demand, settings.maxTriangles);
    if (!this.isSorted) {
      const { reserve, joint } = this.main;
      // Up to a quarter of a joined surface's share is kept for its neighbours' points.
      const demand = Math.ceil(demandOf(MAIN_BUCKET) * (joint ? 4 / 3 : 1));
      return { least: least + reserve.least, demand: demand + reserve.least };
    }
    const sizes = [...this.visibleSizes];
    return {
      least: least * sum(sizes),
      demand: sum(sizes.map((size, bucket) => size && size * demandOf(bucket))),
    };
  }

  /** The triangles of one copy with no patch cut. */
  get least(): number {
    return this.input!.mesh.patchCount * pokeFactor(this.input!.settings);
  }

  private surfaceAt(bucket: number): Surface {
    return (this.surfaces[bucket] ??= new Surface(this.onReport));
  }

  /** Passes on only what the settings depend on, so that nothing else makes the surface run again. */
  activate(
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
}
