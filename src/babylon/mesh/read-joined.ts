import { touches } from '../../core/borders/tile.ts';
import type { Bounds, Result, Settings } from '../../core/types.ts';
import { length, subtract, transformPoint, type Vec3 } from '../../core/vector.ts';
import { runJoined } from '../../runtime/borders/run-joined.ts';
import { Surface, type Joint } from '../../runtime/surface.ts';
import type { Drawing } from './drawing.ts';
import { Source } from './source.ts';
import type { Tessellation } from './tessellation.ts';

interface Candidate extends Bounds {
  drawing: Drawing;
  joint: Joint;
}

/** With a box in the world that is sure to touch those of its neighbours. Absent where it cannot join. */
function candidateOf(drawing: Drawing): Candidate | undefined {
  const { mesh, shared, geometry } = drawing;
  const matrices = Array.from(mesh.computeWorldMatrix(true).m);
  const placements = { matrices, isInstanced: mesh.hasThinInstances || mesh.instances.length > 0 };
  const input = { mesh: geometry.mesh, settings: shared.resolved, placements };
  const joint = shared.borders!.jointOf(input, mesh.name, drawing.warn.bind(drawing));
  const { min, max } = geometry.mesh.bounds;
  const corners = Array.from({ length: 8 }, (_, bits) =>
    transformPoint(matrices, min.map((low, axis) => (bits & (1 << axis) ? max[axis] : low)) as Vec3),
  );
  const padding =
    (shared.borders!.tolerance ?? 0) +
    1e-3 * length(subtract(corners[7], corners[0])) +
    1e-6 * length(corners[0]);
  const along = (pick: (...values: number[]) => number, margin: number): Vec3 =>
    min.map((_, axis) => pick(...corners.map((corner) => corner[axis])) + margin) as Vec3;
  return joint && { drawing, joint, min: along(Math.min, -padding), max: along(Math.max, padding) };
}

/**
 * A mesh's whole surface with some settings replaced, stitched to those of its neighbours with the same replaced. It
 * needs no frame. Gives nothing where the mesh cannot join.
 */
export async function readJoined(own: Drawing, changes: Partial<Settings>): Promise<Result | undefined> {
  const { context, borders } = own.shared;
  const shown = context.scene.meshes.flatMap(
    (mesh) => (mesh.isEnabled() && mesh.isVisible && Source.of(mesh)?.drawing) || [],
  );
  const candidates = [...new Set([own, ...shown])]
    .filter(({ shared }) => shared.borders === borders)
    .sort((a, b) => a.mesh.uniqueId - b.mesh.uniqueId)
    .flatMap((drawing) => candidateOf(drawing) ?? []);
  const first = candidates.find(({ drawing }) => drawing === own);
  if (!first) return undefined;
  const near = candidates.filter((other) => touches(first, other));
  const all = candidates.filter((other) => near.some((each) => touches(each, other)));

  const surfaces = new Map<Candidate, Surface>();
  for (const candidate of all) {
    const tessellation = candidate.drawing.shared as Tessellation;
    if (context.textures) await context.textures.whenRead(tessellation);
    const surface = new Surface(() => {});
    surface.follow(...tessellation.jobWith(changes, candidate.drawing), Infinity);
    surface.join(candidate.joint);
    surfaces.set(candidate, surface);
  }
  return runJoined(await context.whenReady(), {
    own: surfaces.get(first)!,
    near: near.map((each) => surfaces.get(each)!),
    all: [...surfaces.values()],
    tolerance: borders!.tolerance,
  });
}
