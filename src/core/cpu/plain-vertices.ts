/** The vertices of a plain patch, with their normals, wherever no crease turns the displacement. It allocates nothing. */
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import type { Vec3 } from '../vector.ts';
import type { DomainPoint } from './domain-points.ts';
import { BLANK_JOB, type Job } from './job.ts';
import { PlainPatch, someVector } from './plain-patch.ts';
import { INSIDE, type SurfacePoint } from './surface.ts';

export class PlainVertices {
  static readonly blank = new PlainVertices(BLANK_JOB);
  private readonly plain: PlainPatch;
  private readonly vertex: SurfacePoint = { position: someVector(), normal: someVector(), u: 0.5, v: 0.5 };
  private readonly derivesNormals: boolean;
  private readonly isGeneral: boolean;
  private readonly isFiltered: boolean;
  private isPlain = false;
  private readonly first = someVector();
  private readonly second = someVector();
  private readonly beside = someVector();

  constructor(job: Job) {
    const { displacement } = job.settings;
    this.plain = new PlainPatch(job, job.mesh);
    this.derivesNormals = displacement !== undefined && displacement.normals !== 'base';
    this.isFiltered = Boolean(displacement?.prefilter);
    this.isGeneral = hasGeneralDisplacement(job.settings);
  }

  moveTo(patch: number): void {
    this.isPlain = !this.isFiltered && this.plain.moveTo(patch);
  }

  covers(site: number): boolean {
    return this.isPlain && (site === INSIDE || !this.plain.isCreased);
  }

  /** It holds until the next call. */
  at(domain: DomainPoint): SurfacePoint {
    const { vertex, plain } = this;
    const { point } = plain;
    const tilts = this.derivesNormals && !this.isGeneral;
    plain.place(domain.weights);
    if (tilts) plain.sampleWithSlope();
    else plain.sample();
    plain.displace(vertex.position);
    vertex.normal[0] = point.normal[0];
    vertex.normal[1] = point.normal[1];
    vertex.normal[2] = point.normal[2];
    vertex.u = point.u;
    vertex.v = point.v;
    if (tilts) this.tiltNormal();
    else if (this.derivesNormals) this.differenceNormal(domain);
    return vertex;
  }

  /** From differences, as general-displacement.ts takes them. */
  private differenceNormal({ weights, factor, span }: DomainPoint): void {
    const { plain, first, second, beside } = this;
    const { normal } = this.vertex;
    const firstRise = dot(plain.first, normal);
    const secondRise = dot(plain.second, normal);
    for (let axis = 0; axis < 3; axis++) {
      first[axis] = plain.first[axis] - firstRise * normal[axis];
      second[axis] = plain.second[axis] - secondRise * normal[axis];
    }
    const size = Math.sqrt(dot(first, first)) + Math.sqrt(dot(second, second));
    const area = dot(crossInto(beside, first, second), normal);
    if (Math.abs(area) <= 1e-5 * size * size) return;

    for (let k = 0; k < 4; k++) {
      const step = ((k & 1 ? -0.25 : 0.25) * span) / factor;
      const tangent = k < 2 ? first : second;
      beside[0] = weights[0] - step;
      beside[1] = weights[1] + (k < 2 ? step : 0);
      beside[2] = weights[2] + (k < 2 ? 0 : step);
      plain.place(beside);
      plain.sample();
      const rate = plain.offset / (2 * step);
      for (let axis = 0; axis < 3; axis++) tangent[axis] += rate * plain.point.normal[axis];
    }
    crossInto(beside, first, second);
    const displacedArea = Math.sign(area) * Math.sqrt(dot(beside, beside));
    for (let axis = 0; axis < 3 && displacedArea / area > 1e-4; axis++)
      normal[axis] = beside[axis] / displacedArea;
  }

  /** By the map's slope, as surface.ts tilts it. */
  private tiltNormal(): void {
    const { corners: c, first, second, slopeU, slopeV, offset, normalLength } = this.plain;
    const { normal } = this.vertex;
    const { 0: nx, 1: ny, 2: nz } = normal;
    const spread = offset / (normalLength > 1e-4 ? normalLength : 1e-4);
    const ax = first[0] + (c[12] - c[4]) * spread;
    const ay = first[1] + (c[13] - c[5]) * spread;
    const az = first[2] + (c[14] - c[6]) * spread;
    const bx = second[0] + (c[20] - c[4]) * spread;
    const by = second[1] + (c[21] - c[5]) * spread;
    const bz = second[2] + (c[22] - c[6]) * spread;
    const size = Math.abs(ax) + Math.abs(ay) + Math.abs(az) + Math.abs(bx) + Math.abs(by) + Math.abs(bz);
    const area = (ay * bz - az * by) * nx + (az * bx - ax * bz) * ny + (ax * by - ay * bx) * nz;
    if (Math.abs(area) <= 1e-5 * size * size) return;

    const perArea = 1 / area;
    const firstRise = (slopeU * (c[11] - c[3]) + slopeV * (c[15] - c[7])) * perArea;
    const secondRise = (slopeU * (c[19] - c[3]) + slopeV * (c[23] - c[7])) * perArea;
    // The surface gradient is this direction, in which the offset stays level, crossed with the normal.
    const lx = bx * firstRise - ax * secondRise;
    const ly = by * firstRise - ay * secondRise;
    const lz = bz * firstRise - az * secondRise;
    const x = nx - ly * nz + lz * ny;
    const y = ny - lz * nx + lx * nz;
    const z = nz - lx * ny + ly * nx;
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z);
    normal[0] = x * inverse;
    normal[1] = y * inverse;
    normal[2] = z * inverse;
  }
}

// vector.ts has a `dot` too, which sees so many kinds of array that it runs slower.
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function crossInto(into: Vec3, a: Vec3, b: Vec3): Vec3 {
  into[0] = a[1] * b[2] - a[2] * b[1];
  into[1] = a[2] * b[0] - a[0] * b[2];
  into[2] = a[0] * b[1] - a[1] * b[0];
  return into;
}
