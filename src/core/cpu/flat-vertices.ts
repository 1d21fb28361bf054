/** The vertices of a flat patch, with their normals, wherever no crease turns the displacement. It allocates nothing. */
import { NO_CREASE } from '../mesh/creases.ts';
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import type { Vec3 } from '../vector.ts';
import { FlatPatch } from './flat-patch.ts';
import type { Job } from './job.ts';
import { INSIDE, type SurfacePoint } from './surface.ts';

const someVector = (): Vec3 => [0.5, 0.5, 0.5];

export class FlatVertices {
  private readonly flat: FlatPatch;
  private readonly vertex: SurfacePoint = { position: someVector(), normal: someVector(), u: 0.5, v: 0.5 };
  private readonly derivesNormals: boolean;
  private readonly isGeneral: boolean;
  private isFlat = false;
  private isCreased = false;
  private readonly first = someVector();
  private readonly second = someVector();
  private readonly ahead = someVector();
  private readonly behind = someVector();

  constructor(private readonly job: Job) {
    const { displacement } = job.settings;
    this.flat = new FlatPatch(job, job.mesh);
    this.derivesNormals = displacement !== undefined && displacement.normals !== 'base';
    this.isGeneral = hasGeneralDisplacement(job.settings);
  }

  moveTo(patch: number): void {
    const { mesh, settings } = this.job;
    this.isFlat = this.flat.moveTo(patch) && !settings.displacement?.prefilter;
    this.isCreased = (mesh.patches[4 * patch + 3] & NO_CREASE) !== NO_CREASE;
  }

  covers(site: number): boolean {
    return this.isFlat && (site === INSIDE || !this.isCreased);
  }

  /** At these weights for corners 1 and 2, among vertices that cut the patch by `factor`. It holds until the next call. */
  at(x: number, y: number, factor: number): SurfacePoint {
    const { vertex, flat } = this;
    flat.locate(x, y, vertex.position);
    for (let axis = 0; axis < 3; axis++) vertex.normal[axis] = flat.point.normal[axis];
    vertex.u = flat.point.u;
    vertex.v = flat.point.v;
    if (!this.derivesNormals) return vertex;
    if (this.isGeneral) this.differenceNormal(x, y, 0.25 / factor);
    else this.tiltNormal();
    return vertex;
  }

  /** From differences, as general-displacement.ts takes them. */
  private differenceNormal(x: number, y: number, step: number): void {
    const { flat, first, second, ahead, behind } = this;
    const { corners: c } = flat;
    const { normal } = this.vertex;
    for (let k = 1; k < 3; k++) {
      const tangent = k === 1 ? first : second;
      for (let axis = 0; axis < 3; axis++) tangent[axis] = c[8 * k + axis] - c[axis];
      const rise = dot(tangent, normal);
      for (let axis = 0; axis < 3; axis++) tangent[axis] -= rise * normal[axis];
    }
    const size = Math.sqrt(dot(first, first)) + Math.sqrt(dot(second, second));
    const area = dot(crossInto(ahead, first, second), normal);
    if (Math.abs(area) <= 1e-5 * size * size) return;

    for (let k = 1; k < 3; k++) {
      const tangent = k === 1 ? first : second;
      flat.locate(x + (2 - k) * step, y + (k - 1) * step, ahead);
      flat.locate(x - (2 - k) * step, y - (k - 1) * step, behind);
      for (let axis = 0; axis < 3; axis++)
        tangent[axis] += ((ahead[axis] - behind[axis]) * 0.5) / step - (c[8 * k + axis] - c[axis]);
    }
    crossInto(ahead, first, second);
    const displacedArea = Math.sign(area) * Math.sqrt(dot(ahead, ahead));
    for (let axis = 0; axis < 3 && displacedArea / area > 1e-4; axis++)
      normal[axis] = ahead[axis] / displacedArea;
  }

  /** By the map's slope, as surface.ts tilts it. */
  private tiltNormal(): void {
    const { flat, first, second, ahead, behind } = this;
    const { corners: c } = flat;
    const { normal } = this.vertex;
    const spread = flat.offset / Math.max(flat.normalLength, 1e-4);
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
      first[axis] = c[8 + axis] - c[axis] + (c[12 + axis] - c[4 + axis]) * spread;
      second[axis] = c[16 + axis] - c[axis] + (c[20 + axis] - c[4 + axis]) * spread;
      size += Math.abs(first[axis]) + Math.abs(second[axis]);
    }
    const area = dot(crossInto(ahead, first, second), normal);
    if (Math.abs(area) <= 1e-5 * size * size) return;

    flat.slopeInto(ahead);
    const { 0: slopeU, 1: slopeV } = ahead;
    const firstRise = slopeU * (c[11] - c[3]) + slopeV * (c[15] - c[7]);
    const secondRise = slopeU * (c[19] - c[3]) + slopeV * (c[23] - c[7]);
    crossInto(ahead, second, normal);
    crossInto(behind, normal, first);
    for (let axis = 0; axis < 3; axis++)
      ahead[axis] = normal[axis] - (ahead[axis] * firstRise + behind[axis] * secondRise) / area;
    const tiltedLength = Math.sqrt(dot(ahead, ahead));
    for (let axis = 0; axis < 3 && tiltedLength > 1e-4; axis++) normal[axis] = ahead[axis] / tiltedLength;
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
