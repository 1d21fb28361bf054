/**
 * One subdivision makes a quad of each corner of a face. Its net is the refined points that its surface depends on, and
 * its shape says how they are joined. The quad's S runs from the corner along the edge that leaves it, and T along the other.
 *
 *   w1--V3--E2--V2     The net lists the corner's point V; the edge and face points round it (e0, f0, e1, ...); the
 *   |   |   |   |      rest of the points round the face's own (V1, E1, ... V3); and two wings (w0, w1).
 *   f1--e1--f0--E1
 *   |   |###|   |
 *   e2--V---e0--V1
 *   |   |   |   |
 *   f2--e3--f3--w0
 */
import { Cage, halved, SHARP } from './cage.ts';
import type { Refined } from './refined.ts';

export interface Shape {
  faceSize: number;
  /** That of each edge at V. An open fan has one more of them than faces. */
  sharpness: number[];
  isOpen: boolean;
  isPinned: boolean;
  /** The quad's own place in the fan. */
  own: number;
}

export interface Net {
  points: number[];
  shape: Shape;
}

export function keyOf({ faceSize, sharpness, isOpen, isPinned, own }: Shape): number | string {
  let isSmooth = !isPinned;
  for (let k = 0; k < sharpness.length; k++) isSmooth &&= sharpness[k] === 0;
  return isSmooth
    ? faceSize * 2 ** 15 + sharpness.length
    : `${faceSize} ${isOpen} ${isPinned} ${own} ${sharpness}`;
}

/** A wing beyond an open edge has no weight, and V stands in for it. */
export function netOf(refined: Refined, corner: number): Net {
  const { cage } = refined;
  const fan = cage.fanOf(corner);
  const spokes = cage.spokesOf(fan);
  const points = [refined.vertexPoint(corner)];
  for (let k = 0; k < spokes.length; k++) {
    points.push(refined.edgePoint(spokes[k]));
    if (k < fan.corners.length) points.push(refined.facePoint(spokes[k]));
  }
  for (let at = cage.next(corner); at !== corner; at = cage.next(at)) {
    points.push(refined.vertexPoint(at));
    if (cage.next(at) !== corner) points.push(refined.edgePoint(at));
  }
  const below = cage.twins[corner];
  const beside = cage.turn(corner);
  points.push(below < 0 ? points[0] : refined.edgePoint(cage.previous(below)));
  points.push(beside < 0 ? points[0] : refined.edgePoint(cage.next(beside)));
  const shape = {
    faceSize: cage.sizeOf(cage.faces[corner]),
    sharpness: spokes.map((edge) => halved(cage.sharpness[edge])),
    isOpen: fan.isOpen,
    isPinned: cage.pinned[cage.points[corner]] > 0,
    own: fan.corners.indexOf(corner),
  };
  return { points, shape };
}

const fanSize = ({ sharpness, isOpen }: Shape): number => sharpness.length - Number(isOpen);
export const netSize = (shape: Shape): number => shape.sharpness.length + fanSize(shape) + 2 * shape.faceSize;

/** Where the edge and the face point lie in the net, this many steps round from the quad's own. */
export const edgeAt = (shape: Shape, steps: number): number =>
  1 + 2 * ((shape.own + steps + 2 * shape.sharpness.length) % shape.sharpness.length);
export const faceAt = (shape: Shape, steps: number): number => edgeAt(shape, steps) + 1;

/** The net as a cage of its own, whose first face is the quad. */
export function cageOf(shape: Shape): Cage {
  const { faceSize, sharpness, isOpen, own } = shape;
  const [faces, size] = [fanSize(shape), netSize(shape)];
  const [e, f] = [edgeAt, faceAt].map((at) => (steps: number) => at(shape, steps));
  const round = (k: number): number => size - 2 * faceSize + 2 * k - 1;
  const quads: number[] = [];
  for (let k = 0; k < faces; k++) {
    const steps = ((own + k) % faces) - own;
    quads.push(0, e(steps), f(steps), e(steps + 1));
  }
  const last = faceSize - 1;
  for (let k = 1; k <= last; k++)
    quads.push(round(k), k < last ? round(k) + 1 : e(1), f(0), k > 1 ? round(k) - 1 : e(0));
  if (!isOpen || own > 0) quads.push(round(1), e(0), f(-1), size - 2);
  if (!isOpen || own < faces - 1) quads.push(round(last), size - 1, f(1), e(1));

  const starts = Array.from({ length: quads.length / 4 + 1 }, (_, face) => 4 * face);
  const cage = new Cage(Uint32Array.from(quads), starts, size);
  cage.pinned[0] = Number(shape.isPinned);
  cage.sharpen((start, end) => {
    const [low, high] = [Math.min(start, end), Math.max(start, end)];
    if (low === 0) return sharpness[high >> 1];
    return (low === e(0) && high === round(1)) || (low === e(1) && high === round(last))
      ? sharpness[low >> 1]
      : 0;
  });
  return cage;
}

/** A bicubic B-spline patch, which may have a straight crease along one side. */
export interface Grid {
  /** Places in the net, row by row along S. */
  order: number[];
  /** That of the side where S is 0, and of the side where T is. */
  sharpness: [number, number];
}

/** Nothing, where the shape is no such patch. */
export function gridOf(shape: Shape): Grid | undefined {
  const { sharpness, isOpen, own } = shape;
  if (shape.faceSize !== 4 || shape.isPinned || sharpness.length !== (isOpen ? 3 : 4)) return undefined;
  const [first, second, third, fourth = 0] = sharpness;
  if (first !== third || second !== fourth || (first > 0 && second > 0)) return undefined;
  // Beyond a boundary, the points have no weight.
  const e = (steps: number): number =>
    isOpen && (own + steps < 0 || own + steps > 2) ? 0 : edgeAt(shape, steps);
  const f = (steps: number): number =>
    isOpen && (own + steps < 0 || own + steps > 1) ? 0 : faceAt(shape, steps);
  const rest = netSize(shape) - 7;
  const order = [
    [isOpen ? 0 : f(2), e(-1), f(-1), rest + 5],
    [e(2), 0, e(0), rest],
    [f(1), e(1), f(0), rest + 1],
    [rest + 6, rest + 4, rest + 3, rest + 2],
  ];
  return { order: order.flat(), sharpness: own === 1 ? [SHARP, 0] : [second, first] };
}
