import { Vector3, type Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { createJob } from '../../core/cpu/job.ts';
import { planPatches } from '../../core/cpu/plan.ts';
import { faceNormalOf, TrueSurface } from '../../core/cpu/query/true-surface.ts';
import { emit } from '../../core/cpu/emit.ts';
import { latestRevision, revisionOf } from '../../core/heightfield/changes.ts';
import { onCpu } from '../../core/heightfield/gpu-map.ts';
import { mapsIn, withMaps } from '../../core/settings/maps.ts';
import { isTexture, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import { isShapedByWorld } from '../../core/settings/view.ts';
import type { HeightMap, Result } from '../../core/types.ts';
import { blend, cross, dot, length, scale, vec3At, type Vec3 } from '../../core/vector.ts';
import { currentWorld } from '../compat/engine.ts';
import type { PhysicsSurface } from '../compat/physics.ts';
import type { Drawing } from './drawing.ts';

/** The settings that shape the true surface. Hooks and a stamp on the GPU are beyond the CPU. */
const shapeOf = (settings: ResolvedSettings): ResolvedSettings => ({
  ...settings,
  density: { mode: 'none' },
  partitioning: 'integer',
  cull: 'none',
  hooks: undefined,
  poke: undefined,
  isolines: undefined,
  stamp: settings.stamp && !isTexture(settings.stamp.map) ? settings.stamp : undefined,
});

/** The share of the relief within which a physics mesh follows the surface, and the most triangles that it has. */
const [PHYSICS_TOLERANCE, PHYSICS_TRIANGLES] = [0.005, 1_000_000];

/** For `withMaps`: a blurred map is not the true one. */
function unfiltered(map: HeightMap, _field: string, owner: Record<string, unknown>): HeightMap {
  owner.prefilter &&= false;
  return map;
}

/** A world matrix, with the rows of its inverse in doubles. Babylon's own inverse is in single precision. */
class Placement {
  readonly values: number[];
  readonly rows: Vec3[];
  readonly updateFlag: number;

  constructor(readonly matrix: Matrix) {
    this.values = Array.from(matrix.m);
    this.updateFlag = matrix.updateFlag;
    const [x, y, z] = [0, 4, 8].map((column) => vec3At(this.values, column));
    this.rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scale(row, 1 / dot(x, cross(y, z))));
  }

  toObject(direction: Vec3): Vec3 {
    const { rows } = this;
    return [dot(rows[0], direction), dot(rows[1], direction), dot(rows[2], direction)];
  }
}

/** Keeps a drawing's true surface current. While nothing changes, that costs a few comparisons. */
export class SurfaceQueries implements PhysicsSurface {
  private resolved?: ResolvedSettings;
  private shape!: ResolvedSettings;
  private maps: HeightMap[] = [];
  private placement?: Placement;
  private last?: { surface: TrueSurface; inputs: unknown[] };
  private revision = { seen: -1, ofMaps: 0 };

  constructor(private readonly drawing: Drawing) {}

  /** `surfaceFor`, for what would stand in the air or sink without a word. */
  groundFor(world: Matrix): TrueSurface {
    if (this.drawing.shared.resolved.hooks?.program.displaces)
      this.drawing.warn(
        'is displaced by a hook, which heights, collisions and physics do not see. bake() does',
      );
    return this.surfaceFor(world);
  }

  /** The true surface of a copy with this world matrix, in its object space. */
  surfaceFor(world: Matrix): TrueSurface {
    const { drawing } = this;
    const { shared } = drawing;
    if (drawing.geometryMayHaveChanged) shared.catchUp(drawing);
    if (drawing.geometry.mesh.deformation) drawing.fitBounds();
    this.followSettings(shared.resolved);
    const { shape, maps, revision } = this;
    if (revision.seen !== latestRevision())
      this.revision = { seen: latestRevision(), ofMaps: Math.max(0, ...maps.map(revisionOf)) };
    const inputs: unknown[] = [
      drawing.geometry,
      drawing.pose,
      shape,
      shared.mapVersion,
      this.revision.ofMaps,
    ];
    for (const map of maps) inputs.push(onCpu(map));
    if (isShapedByWorld(shape)) inputs.push(...this.place(world).values);
    if (!this.last?.inputs.every((input, i) => input === inputs[i])) {
      const view = {
        world: isShapedByWorld(shape) ? this.place(world).values : undefined,
        pose: drawing.pose,
      };
      const job = createJob(drawing.geometry.mesh, withMaps(shape, onCpu), view);
      this.last = { surface: new TrueSurface(job), inputs };
    }
    return this.last.surface;
  }

  surfaceAt(mesh: AbstractMesh, x: number, z: number): { height: number; normal: Vector3 } | undefined {
    const world = currentWorld(mesh);
    const placement = this.place(world);
    const { values, rows } = placement;
    const ray = {
      origin: placement.toObject([x - values[12], 0, z - values[14]]),
      direction: placement.toObject([0, -1, 0]),
      length: Infinity,
    };
    const hit = this.groundFor(world).raycast(ray, -Infinity);
    if (!hit) return undefined;
    const normal = blend(rows, faceNormalOf(hit));
    const size = length(normal) * (normal[1] < 0 ? -1 : 1);
    return {
      height: values[13] - hit.distance,
      normal: new Vector3(normal[0] / size, normal[1] / size, normal[2] / size),
    };
  }

  physicsMesh(mesh: AbstractMesh): Result {
    const { drawing } = this;
    const world = currentWorld(mesh);
    const { job, relief, slack } = this.groundFor(world);
    const settings: ResolvedSettings = {
      ...withMaps(job.settings, unfiltered),
      density: { mode: 'tolerance', error: Math.max(PHYSICS_TOLERANCE * relief, slack) },
      maxFactor: numberSpecs.maxFactor.max,
      maxTriangles: Math.max(PHYSICS_TRIANGLES, job.mesh.patchCount),
    };
    const fine = createJob(drawing.geometry.mesh, settings, { world: world.m, pose: drawing.pose });
    const plan = planPatches(fine);
    if (plan.level > 0 || plan.exhausted)
      drawing.warn(
        `needs more than ${PHYSICS_TRIANGLES} triangles for an exact physics shape, and gets a coarser one. Make the shape from bake() with a density of your own`,
      );
    return emit(fine, plan);
  }

  private place(world: Matrix): Placement {
    if (this.placement?.matrix !== world || this.placement.updateFlag !== world.updateFlag)
      this.placement = new Placement(world);
    return this.placement;
  }

  private followSettings(resolved: ResolvedSettings): void {
    if (resolved === this.resolved) return;
    this.resolved = resolved;
    const shape = shapeOf(resolved);
    if (sameSettings(shape, this.shape)) return;
    this.shape = shape;
    this.maps = mapsIn<HeightMap>(shape).map(([, map]) => map);
    this.revision.seen = -1;
  }
}
