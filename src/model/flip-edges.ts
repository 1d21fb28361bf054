import { cross, dot, length, subtract, vec3At, type Vec3 } from '../core/vector.ts';
import { findTwins, nextSlot, roundingOf, type Geometry } from './geometry.ts';

/** Text formats round positions to about six digits, which is this much coarser than 32 bits. */
const TEXT_ROUNDING = 8;
/** A flip may move the surface by this share of the quad's width, or else by no more than rounding has. */
const FLAT_SLOPE = 1e-4;

/** Tells the edges that lie inside flat faces, and flips them. */
export class FlatEdges {
  readonly twins: Int32Array;
  private readonly groups: Uint32Array;
  private readonly rounding: number;

  constructor(private readonly geometry: Geometry) {
    this.twins = findTwins(geometry);
    this.rounding = TEXT_ROUNDING * roundingOf(geometry.attributes.position.values);
    this.groups = new Uint32Array(geometry.indices.length / 3);
    let first = 0;
    geometry.groupSizes.forEach((size, group) => this.groups.fill(group, first, (first += size)));
  }

  /** Whether the edge could be the other diagonal of its two triangles, with the surface staying where it is. */
  isFlat(slot: number): boolean {
    const quad = this.quadAt(slot);
    return quad !== undefined && this.liesFlat(quad);
  }

  /** Reshapes thin triangles by Lawson's flips, in place. */
  flip(): void {
    const { twins } = this;
    const { indices } = this.geometry;
    const link = (slot: number, twin: number): void => {
      twins[slot] = twin;
      if (twin >= 0) twins[twin] = slot;
    };
    const waiting = [...indices.keys()].filter((slot) => twins[slot] > slot);
    // Nearly flat faces need not settle as flat ones do.
    for (let steps = 50 * indices.length; waiting.length > 0 && steps > 0; steps--) {
      const slot = waiting.pop()!;
      const quad = this.quadAt(slot);
      if (!quad || !isWorthFlipping(quad) || !this.liesFlat(quad)) continue;
      const twin = twins[slot];
      const [far, twinFar] = [nextSlot(nextSlot(slot)), nextSlot(nextSlot(twin))];
      if (this.isJoined(far, quad[3])) continue;
      [indices[slot], indices[twin]] = [indices[twinFar], indices[far]];
      link(slot, twins[twinFar]);
      link(twin, twins[far]);
      link(far, twinFar);
      waiting.push(slot, nextSlot(slot), twin, nextSlot(twin));
    }
  }

  private pointAt(slot: number): Vec3 {
    return vec3At(this.geometry.attributes.position.values, 3 * this.geometry.indices[slot]);
  }

  /** The edge's ends, and then the corners opposite it. There is none at a border, a seam or a change of colour. */
  private quadAt(slot: number): Vec3[] | undefined {
    const { indices, attributes } = this.geometry;
    const twin = this.twins[slot];
    if (twin < 0 || this.groups[Math.floor(slot / 3)] !== this.groups[Math.floor(twin / 3)]) return undefined;
    if (indices[nextSlot(slot)] !== indices[twin] || indices[nextSlot(twin)] !== indices[slot])
      return undefined;
    const slots = [slot, twin, nextSlot(nextSlot(slot)), nextSlot(nextSlot(twin))];
    const { color } = attributes;
    const colorAt = (at: number): string =>
      color.values.subarray(color.width * indices[at], color.width * (indices[at] + 1)).join();
    if (color && new Set(slots.map(colorAt)).size > 1) return undefined;
    return slots.map((at) => this.pointAt(at));
  }

  /** It measures the gap between the diagonals, since rounding turns a thin triangle's normal any way. */
  private liesFlat([a, b, c, d]: Vec3[]): boolean {
    const [edge, other] = [subtract(b, a), subtract(c, d)];
    const normal = cross(edge, other);
    const gap = Math.abs(dot(subtract(c, a), normal)) / length(normal);
    return gap <= Math.max(this.rounding, (FLAT_SLOPE * length(normal)) / length(edge) / 4);
  }

  /** Whether an edge already leads from a slot's corner to this point. A second one would not be manifold. */
  private isJoined(slot: number, point: Vec3): boolean {
    const isThere = (at: number): boolean => this.pointAt(at).every((value, axis) => value === point[axis]);
    for (let at = slot; ;) {
      if (isThere(nextSlot(at))) return true;
      at = this.twins[nextSlot(nextSlot(at))];
      if (at < 0 || at === slot) return false;
    }
  }
}

/** Whether the quad a, d, b, c is convex, and better cut from c to d than from a to b by Delaunay's criterion. */
function isWorthFlipping([a, b, c, d]: Vec3[]): boolean {
  const [ca, cb, da, db] = [subtract(a, c), subtract(b, c), subtract(a, d), subtract(b, d)];
  // The margin keeps a rectangle's diagonal from flipping for ever.
  if (!(dot(ca, cb) / length(cross(ca, cb)) + dot(da, db) / length(cross(db, da)) < -1e-3)) return false;
  const [left, right] = [cross(ca, da), cross(db, cb)];
  return dot(left, right) > 0.9 * length(left) * length(right);
}
