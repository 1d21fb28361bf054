/**
 * How tiles are stitched, for the GPU and the CPU alike. Each tile is tessellated on its own. Then:
 *
 * 1. *Gather.* Each side lists its vertices along the border, its *samples*, by their *keys*.
 * 2. *Blend.* The border's points are those of all sides together. Each lies on a mean of the sides' outlines, and a
 *    node on the mean of all tiles that meet there.
 * 3. *Fan.* Each side moves its vertices to their points, and cuts its triangles where it lacks one.
 *
 * Where a side has no room for all that it lacks, the others' samples are thinned, and a vertex that has lost its
 * point moves to the nearest.
 */
import { CONTROL } from '../mesh/controls.ts';
import { siteOf } from '../mesh/seams.ts';
import { mapFromUv } from '../settings/displacement-space.ts';
import { splits, type ResolvedSettings } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import { vec3At, type Vec3 } from '../vector.ts';
import { cornersOfEdge, EDGE_STEPS, openEdgesOf } from './open-edges.ts';
import { controlAt } from './tile.ts';
import { placeOfEnd, type Side, type Span } from './tiling.ts';

export const BORDER = {
  EDGE_STEPS,
  /** A key counts these along each stretch, with both ends, and goes on with the next stretch. */
  STRETCH_STEPS: 2 ** 16,
  /** A vertex within this many of an edge's steps of a span's end is at that end. */
  END_SLACK: 16,
};
/** Sides whose undisplaced normals are more than 50 degrees apart make a crease, and keep their own normals. */
export const CREASE_COSINE = 0.64;

const FIRST_CAPACITY = 1024;

/** The samples that a side can list: all that it may have or, where that is many, `growth` times a first guess. */
export function capacityOf({ spans }: Side, settings: ResolvedSettings, growth: number): number {
  const { density, maxFactor, cull } = settings;
  const factor = density.mode === 'fixed' ? density.factor : density.mode === 'none' ? 1 : maxFactor;
  // Partitioning rounds factors up.
  const most = splits(settings) ? Infinity : Math.min(2 * Math.ceil(factor), MAX_FACTOR);
  const guess = Math.max(FIRST_CAPACITY, 4 * spans.length);
  return Math.min(most * spans.length * (cull === 'drop' ? 2 : 1), guess * growth);
}

/** The triangles that a side adds whatever the budget: one for each node inside one of its edges. */
export const nodesInside = ({ spans }: Side): number =>
  spans.reduce((sum, { from, to }) => sum + Number(from > 0) + Number(to < EDGE_STEPS), 0);

/** The most of a budget that goes to the neighbours' points. A border grows as the root of the surface does. */
export const roomWithin = (spare: number): number =>
  Math.floor(Math.min(Math.max(spare, 0) / 4, 12 * Math.sqrt(Math.max(spare, 0))));

/** The side's normal at an end, before displacement and in object space. */
export function facingAt(side: Side, end: number): Vec3 {
  const { site, at } = placeOfEnd(side, end);
  const { mesh } = side.tile;
  const corner = cornersOfEdge(site)[Number(2 * at > EDGE_STEPS)];
  return vec3At(mesh.controls, controlAt(mesh, corner) + CONTROL.normal);
}

/**
 * Whether a span runs along the rim of a map that does not repeat. The map is flat across its rim, which would show
 * as a line in the shading, so the slope across such a span is taken from the next vertex inside.
 */
export function isOnRim({ side, site }: Span, { displacement }: ResolvedSettings): boolean {
  if (displacement?.normals !== 'displaced' || displacement.mapping !== 'uv') return false;
  const { mesh } = side.tile;
  const { map, offset, wrap } = displacement;
  const matrix = mapFromUv(displacement);
  return [map.width, map.height].some((texels, axis) => {
    const [start, end] = cornersOfEdge(site).map((corner) => {
      const [u, v] = [CONTROL.u, CONTROL.v].map((k) => mesh.controls[controlAt(mesh, corner) + k]);
      return matrix[axis] * u + matrix[2 + axis] * v + offset[axis];
    });
    const isNear = (rim: number): boolean =>
      Math.max(Math.abs(start - rim), Math.abs(end - rim)) < 0.75 / texels;
    return wrap[axis] !== 'repeat' && (isNear(0) || isNear(1));
  });
}

/** A tile's spans by the sites of their edges, each edge's in order along it. */
export function spansBySite(sides: Iterable<Side>): Map<number, Span[]> {
  const bySite = new Map<number, Span[]>();
  for (const span of [...sides].flatMap(({ spans }) => spans).sort((a, b) => a.from - b.from))
    (bySite.get(span.site) ?? bySite.set(span.site, []).get(span.site)!).push(span);
  return bySite;
}

/** For each corner site of a tile that lies at a node: a span that ends there, and whether it does so at its `to`. */
export function nodesByCorner(sides: Iterable<Side>): Map<number, { span: Span; isTo: boolean }> {
  const byCorner = new Map<number, { span: Span; isTo: boolean }>();
  for (const { spans, tile } of sides) {
    const { corners } = openEdgesOf(tile.mesh);
    for (const span of spans)
      cornersOfEdge(span.site).forEach((corner, k) => {
        if (k === 0 ? span.from > 0 : span.to < EDGE_STEPS) return;
        for (const site of corners.get(siteOf(tile.mesh.owners[corner]))!)
          byCorner.set(site, { span, isTo: k === 1 });
      });
  }
  return byCorner;
}

/** What the stitching of one tile takes from its settings and its budget. */
export interface TileState {
  settings: ResolvedSettings;
  /** For each of its sides: the samples that it can list, how many make that list grow, and its room for the others' points. */
  sides: Map<Side, { capacity: number; crowded: number; room: number }>;
}
