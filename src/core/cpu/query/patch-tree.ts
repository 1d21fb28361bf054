/** A bounding volume hierarchy over the input's patches, split along their Morton order (Lauterbach et al. 2009). */
import { CONTROL } from '../../mesh/controls.ts';
import type { PreparedMesh } from '../../mesh/prepare.ts';
import { hullOf } from '../job.ts';
import { emptyBox, enclose, type Box, type Search } from './boxes.ts';

const BITS = 9;
/** A key holds a patch's Morton code times this, plus its number. */
const CODE = 2 ** 26;

/** Nodes lie in depth-first order. Each has its second child's index, or, for a leaf, its patch with the bits flipped. */
function link({ patches, controls, patchCount, bounds: { min, max } }: PreparedMesh): Int32Array {
  const side = Math.max(...max.map((value, axis) => value - min[axis])) || 1;
  const keys = new Float64Array(patchCount);
  for (let patch = 0; patch < patchCount; patch++) {
    let code = 0;
    for (let axis = 0; axis < 3; axis++) {
      let sum = 0;
      for (let k = 0; k < 3; k++) sum += controls[CONTROL.stride * patches[4 * patch + k] + axis];
      const cell = Math.min(((sum / 3 - min[axis]) / side) * 2 ** BITS, 2 ** BITS - 1);
      for (let bit = 0; bit < BITS; bit++) code |= ((cell >> bit) & 1) << (3 * bit + axis);
    }
    keys[patch] = code * CODE + patch;
  }
  keys.sort();

  const links = new Int32Array(Math.max(2 * patchCount - 1, 0));
  const divide = (node: number, first: number, last: number): void => {
    if (first === last) return void (links[node] = ~(keys[first] % CODE));
    const differing = (keys[first] / CODE) ^ (keys[last] / CODE);
    const bit = 1 << (31 - Math.clz32(differing));
    let second = differing ? first : (first + last + 1) >> 1;
    while (differing && !((keys[second] / CODE) & bit)) second++;
    links[node] = node + 2 * (second - first);
    divide(node + 1, first, second - 1);
    divide(links[node], second, last);
  };
  if (patchCount > 0) divide(0, 0, patchCount - 1);
  return links;
}

function fit(mesh: PreparedMesh, links: Int32Array): Float32Array {
  const { patches, controls } = mesh;
  const boxes = new Float32Array(6 * links.length);
  for (let node = links.length - 1; node >= 0; node--) {
    const next = links[node];
    if (next < 0 && mesh.subdivision) {
      const box = emptyBox();
      for (const point of hullOf(mesh, ~next)) enclose(box, point, 0);
      boxes.set(box, 6 * node);
      continue;
    }
    for (let axis = 0, at = 6 * node; axis < 3; axis++, at++) {
      if (next < 0) {
        const a = controls[CONTROL.stride * patches[4 * ~next] + axis];
        const b = controls[CONTROL.stride * patches[4 * ~next + 1] + axis];
        const c = controls[CONTROL.stride * patches[4 * ~next + 2] + axis];
        boxes[at] = Math.min(a, b, c);
        boxes[at + 3] = Math.max(a, b, c);
      } else {
        boxes[at] = Math.min(boxes[at + 6], boxes[6 * next + axis]);
        boxes[at + 3] = Math.max(boxes[at + 9], boxes[6 * next + axis + 3]);
      }
    }
  }
  return boxes;
}

// Every pose of a mesh has the same links, and boxes of its own.
const knownLinks = new WeakMap<Uint32Array, Int32Array>();
const knownBoxes = new WeakMap<Float32Array, Float32Array>();

export class PatchTree {
  private readonly links: Int32Array;
  private readonly boxes: Float32Array;
  private readonly padded = emptyBox();

  /** `moves` is a box around every way in which a point can leave the input. */
  constructor(
    mesh: PreparedMesh,
    readonly moves: Box,
  ) {
    const { patches, controls } = mesh;
    this.links = knownLinks.get(patches) ?? knownLinks.set(patches, link(mesh)).get(patches)!;
    this.boxes = knownBoxes.get(controls) ?? knownBoxes.set(controls, fit(mesh, this.links)).get(controls)!;
  }

  search(search: Search, visit: (patch: number) => void): void {
    if (this.links.length > 0 && this.rank(search, 0) <= search.limit) this.descend(search, visit, 0);
  }

  private descend(search: Search, visit: (patch: number) => void, node: number): void {
    const second = this.links[node];
    if (second < 0) return visit(~second);
    const a = this.rank(search, node + 1);
    const b = this.rank(search, second);
    if (Math.min(a, b) <= search.limit) this.descend(search, visit, a <= b ? node + 1 : second);
    if (Math.max(a, b) <= search.limit) this.descend(search, visit, a <= b ? second : node + 1);
  }

  private rank(search: Search, node: number): number {
    const { padded, boxes, moves } = this;
    for (let k = 0; k < 6; k++) padded[k] = boxes[6 * node + k] + moves[k];
    return search.rank(padded);
  }
}
