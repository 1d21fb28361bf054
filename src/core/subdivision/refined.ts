/** One level of Catmull-Clark subdivision by OpenSubdiv's rules, made only where it is asked for. */
import { halved, type Cage } from './cage.ts';

/** A weighted sum of the cage's points. */
export interface Stencil {
  points: number[];
  weights: number[];
}

/** A point with no sharp edge or one is smooth, with two it lies on a crease, and with more it stays. */
const ruleOf = (sharpEdges: number[], isPinned: number): number =>
  isPinned ? 3 : Math.min(Math.max(sharpEdges.length, 1), 3);

export class Refined {
  /** For each of the cage's points, edges and faces, its refined point's number plus 1. */
  private readonly ofPoints: Uint32Array;
  private readonly ofEdges: Uint32Array;
  private readonly ofFaces: Uint32Array;
  private readonly sums: Float64Array;
  private readonly stencil: Stencil = { points: [], weights: [] };

  /** `take` gets each new point, and gives it its number. The stencil holds only during the call. */
  constructor(
    readonly cage: Cage,
    private readonly take: (stencil: Stencil) => number,
  ) {
    this.ofPoints = new Uint32Array(cage.pointCount);
    this.ofEdges = new Uint32Array(cage.points.length);
    this.ofFaces = new Uint32Array(cage.faceCount);
    this.sums = new Float64Array(cage.pointCount);
  }

  /** These three take a corner. */
  facePoint(corner: number): number {
    const face = this.cage.faces[corner];
    if (!this.ofFaces[face]) {
      this.addFace(corner, 1);
      this.ofFaces[face] = this.finish();
    }
    return this.ofFaces[face] - 1;
  }

  edgePoint(corner: number): number {
    const { cage } = this;
    const edge = cage.edges[corner];
    if (!this.ofEdges[edge]) {
      const smooth = Math.max(1 - cage.sharpness[edge], 0);
      this.add(edge, (2 - smooth) / 4);
      this.add(cage.next(edge), (2 - smooth) / 4);
      if (smooth > 0) {
        this.addFace(edge, smooth / 4);
        this.addFace(cage.twins[edge], smooth / 4);
      }
      this.ofEdges[edge] = this.finish();
    }
    return this.ofEdges[edge] - 1;
  }

  vertexPoint(corner: number): number {
    const { cage } = this;
    const point = cage.points[corner];
    if (!this.ofPoints[point]) {
      const spokes = cage.spokesOf(cage.fanOf(corner));
      const sharp = spokes.filter((edge) => cage.sharpness[edge] > 0);
      const staying = sharp.filter((edge) => halved(cage.sharpness[edge]) > 0);
      // Where the rule changes at this level, the edges whose sharpness runs out blend the two.
      let share = 1;
      if (ruleOf(sharp, cage.pinned[point]) !== ruleOf(staying, cage.pinned[point])) {
        const ending = sharp.map((edge) => cage.sharpness[edge]).filter((sharpness) => sharpness <= 1);
        share = ending.reduce((sum, sharpness) => sum + sharpness) / ending.length;
      }
      this.addRule(corner, spokes, sharp, share);
      if (share < 1) this.addRule(corner, spokes, staying, 1 - share);
      this.ofPoints[point] = this.finish();
    }
    return this.ofPoints[point] - 1;
  }

  private addRule(corner: number, spokes: number[], sharp: number[], share: number): void {
    const { cage } = this;
    const point = cage.points[corner];
    const farEnd = (edge: number): number => (cage.points[edge] === point ? cage.next(edge) : edge);
    const rule = ruleOf(sharp, cage.pinned[point]);
    const valence = spokes.length;
    this.add(corner, share * (rule === 3 ? 1 : rule === 2 ? 0.75 : (valence - 2) / valence));
    if (rule === 2) for (const edge of sharp) this.add(farEnd(edge), share / 8);
    for (const edge of rule === 1 ? spokes : []) {
      this.add(farEnd(edge), share / valence ** 2);
      this.addFace(edge, share / valence ** 2);
    }
  }

  private addFace(corner: number, weight: number): void {
    const { faces, starts } = this.cage;
    const start = starts[faces[corner]];
    const end = starts[faces[corner] + 1];
    for (let at = start; at < end; at++) this.add(at, weight / (end - start));
  }

  private add(corner: number, weight: number): void {
    const point = this.cage.points[corner];
    if (weight > 0 && this.sums[point] === 0) this.stencil.points.push(point);
    this.sums[point] += weight;
  }

  private finish(): number {
    const { stencil, sums } = this;
    const { points, weights } = stencil;
    for (let k = 0; k < points.length; k++) {
      weights[k] = sums[points[k]];
      sums[points[k]] = 0;
    }
    const number = this.take(stencil) + 1;
    while (points.length > 0) points.pop();
    return number;
  }
}
