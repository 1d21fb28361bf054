/** Polygons and how they meet. A corner also names the edge that leaves it. */

/** From this sharpness on, an edge is sharp at every level. */
export const SHARP = 10;

/** The sharpness of an edge's halves. */
export const halved = (sharpness: number): number =>
  sharpness >= SHARP ? SHARP : Math.max(sharpness - 1, 0);

/** The corners round a point, each across the edge that arrives at the one before. */
export interface Fan {
  corners: number[];
  isOpen: boolean;
}

export class Cage {
  /** These four are for each corner. An edge is named by the first corner on it. */
  readonly faces: Uint32Array;
  readonly edges: Int32Array;
  /** The corner that runs the other way along the edge, or -1 where it is open or not manifold. */
  readonly twins: Int32Array;
  readonly sharpness: Float32Array;
  /** The points that subdivision never moves. */
  readonly pinned: Uint8Array;
  /** Those with more than two faces, or with two that disagree on which side is out. */
  readonly nonManifoldEdges: number[] = [];
  private readonly nexts: Int32Array;
  private readonly previouses: Int32Array;

  /** `points` has each corner's point, and `starts` each face's first corner and then their number. */
  constructor(
    readonly points: Uint32Array | Int32Array,
    readonly starts: ArrayLike<number>,
    readonly pointCount: number,
  ) {
    this.faces = new Uint32Array(points.length);
    this.nexts = new Int32Array(points.length);
    this.previouses = new Int32Array(points.length);
    for (let face = 0; face < this.faceCount; face++) {
      for (
        let corner = starts[face], before = starts[face + 1] - 1;
        corner < starts[face + 1];
        before = corner++
      ) {
        this.faces[corner] = face;
        this.nexts[before] = corner;
        this.previouses[corner] = before;
      }
    }
    this.edges = new Int32Array(points.length);
    this.twins = new Int32Array(points.length).fill(-1);
    this.pinned = new Uint8Array(pointCount);
    this.link();
    this.sharpness = new Float32Array(points.length);
    for (let corner = 0; corner < points.length; corner++)
      if (this.twins[corner] < 0) this.sharpness[corner] = SHARP;
  }

  get faceCount(): number {
    return this.starts.length - 1;
  }

  sizeOf(face: number): number {
    return this.starts[face + 1] - this.starts[face];
  }

  next(corner: number): number {
    return this.nexts[corner];
  }

  previous(corner: number): number {
    return this.previouses[corner];
  }

  /** The next corner of its fan, or -1. */
  turn(corner: number): number {
    return this.twins[this.previous(corner)];
  }

  /** A closed fan begins at `corner`. With `sharpness`, it also ends at edges as sharp as that. */
  fanOf(corner: number, sharpness = SHARP + 1): Fan {
    const corners = [corner];
    for (let at = corner; this.crosses(this.previous(at), sharpness); corners.push(at))
      if ((at = this.turn(at)) === corner) return { corners, isOpen: false };
    const before: number[] = [];
    for (let at = corner; this.crosses(at, sharpness); before.push(at)) at = this.next(this.twins[at]);
    return { corners: before.reverse().concat(corners), isOpen: true };
  }

  /** The edges that meet at a fan's point, in its order. */
  spokesOf({ corners, isOpen }: Fan): number[] {
    return isOpen ? [...corners, this.previous(corners.at(-1)!)] : corners;
  }

  /** Makes the edges at least as sharp as `sharpnessOf` says of their ends. */
  sharpen(sharpnessOf: (start: number, end: number, corner: number) => number): void {
    const { points, twins, sharpness } = this;
    for (let corner = 0; corner < points.length; corner++) {
      if (twins[corner] < corner) continue;
      const given = Math.min(sharpnessOf(points[corner], points[this.next(corner)], corner), SHARP);
      sharpness[corner] = sharpness[twins[corner]] = Math.max(sharpness[corner], given);
    }
  }

  private crosses(edge: number, sharpness: number): boolean {
    return this.twins[edge] >= 0 && this.sharpness[edge] < sharpness;
  }

  /** Goes through the edges by their lower point, which is linear even where a point has many. */
  private link(): void {
    const { points, edges, twins, faces, pointCount } = this;
    const heads = new Int32Array(pointCount).fill(-1);
    const chains = new Int32Array(points.length);
    for (let corner = points.length - 1; corner >= 0; corner--) {
      const low = Math.min(points[corner], points[this.next(corner)]);
      chains[corner] = heads[low];
      heads[low] = corner;
    }
    const seenFrom = new Int32Array(pointCount).fill(-1);
    const firsts = new Int32Array(pointCount);
    const uses = new Uint8Array(points.length);
    for (let low = 0; low < pointCount; low++) {
      for (let corner = heads[low]; corner >= 0; corner = chains[corner]) {
        const high = points[corner] + points[this.next(corner)] - low;
        if (seenFrom[high] !== low) firsts[high] = corner;
        seenFrom[high] = low;
        const first = (edges[corner] = firsts[high]);
        if (uses[first] === 3 || ++uses[first] === 1) continue;
        if (uses[first] === 2 && points[first] !== points[corner] && faces[first] !== faces[corner]) {
          twins[first] = corner;
          twins[corner] = first;
          continue;
        }
        if (twins[first] >= 0) twins[twins[first]] = -1;
        twins[first] = -1;
        uses[first] = 3;
        this.nonManifoldEdges.push(first);
      }
    }
  }
}
