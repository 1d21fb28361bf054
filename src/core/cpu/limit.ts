/** The limit surface of a cage. gpu/subdivision/limit.wgsl does the same on the GPU, and subdivision/words.ts has the layout. */
import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { KIND, kindOf } from '../mesh/quads.ts';
import { SHARP } from '../subdivision/cage.ts';
import { WHOLE, WORD } from '../subdivision/words.ts';
import { add, addScaled, blend, cross, dot, length, scale, vec3At, type Vec3 } from '../vector.ts';
import type { Corners } from './surface.ts';

/** S and T, each as its value and its change along the patch's second and third weight. */
type Place = [s: Vec3, t: Vec3];

/** How far the normal may turn across a patch, in radians. At a crease it turns faster, but only for a moment. */
const MOST_TURN = 4;

/** Moves into the quarter that holds it, and returns that quarter's corner. */
function enterQuarter(place: Place): number {
  const [isRight, isTop] = [place[0][0] >= 0.5, place[1][0] >= 0.5];
  const [s, t] = [isRight, isTop].map((isFar, k) =>
    isFar ? addScaled([2, 0, 0], place[k], -2) : scale(place[k], 2),
  );
  [place[0], place[1]] = isRight === isTop ? [s, t] : [t, s];
  return isTop ? 3 - Number(isRight) : Number(isRight);
}

/** The four cubic B-splines, their slopes and their second derivatives. A crease at 0 pulls the curve to its point. */
function writeBasis(into: Float64Array, t: number, sharpness: number): void {
  const r = 1 - t;
  into[0] = (r * r * r) / 6;
  into[1] = 2 / 3 - t * t * (1 - t / 2);
  into[2] = 2 / 3 - r * r * (1 - r / 2);
  into[3] = (t * t * t) / 6;
  into[4] = (-r * r) / 2;
  into[5] = t * (1.5 * t - 2);
  into[6] = r * (2 - 1.5 * r);
  into[7] = (t * t) / 2;
  into[8] = r;
  into[9] = 3 * t - 2;
  into[10] = 3 * r - 2;
  into[11] = t;
  if (sharpness === 0) return;
  let pull: Vec3 = sharpness >= SHARP ? [into[0], into[4], into[8]] : [0, 0, 0];
  for (let level = 0, zoom = 2; sharpness < SHARP && level < sharpness; level++, zoom *= 2) {
    const [a, b] = [Math.max(2 - zoom * t, 0), Math.max(1 - zoom * t, 0)];
    const bump: Vec3 = [(a ** 3 - 4 * b ** 3) / 6 / zoom, (4 * b * b - a * a) / 2, (a - 4 * b) * zoom];
    pull = addScaled(pull, bump, Math.min(sharpness - level, 1) / 4);
  }
  for (let k = 0; k < 12; k++) into[k] += [-1, 2, -1, 0][k & 3] * pull[k >> 2];
}

const [alongS, alongT] = [new Float64Array(12), new Float64Array(12)];
/** A point's weight in the value, and in its derivatives by S, T, SS, ST and TT. */
const weights = new Float64Array(6);
/** A control's floats, summed by each of those weights. */
const sums = new Float64Array(6 * CONTROL.stride);
const SUMMED = [0, 1, 2, CONTROL.u, CONTROL.v];

function addWeights(column: number, value: number, slope: number, bend: number): void {
  weights[0] += value * alongT[column];
  weights[1] += slope * alongT[column];
  weights[2] += value * alongT[4 + column];
  weights[3] += bend * alongT[column];
  weights[4] += slope * alongT[4 + column];
  weights[5] += value * alongT[8 + column];
}

/** Fills `sums`, and leaves `place` in the leaf that they are of. */
function evaluate({ controls, subdivision }: PreparedMesh, record: number, place: Place): void {
  const { words } = subdivision!;
  let node = words[WORD * record + 1];
  const isGrid = node === 0;
  while (!isGrid && words[WORD * node + 3] !== 0) node = words[WORD * node + enterQuarter(place)];
  if (!isGrid) for (const k of [0, 1]) place[k] = scale(place[k], words[WORD * node + 2]);
  const sharpness = isGrid ? WORD * record + 2 : WORD * node;
  writeBasis(alongS, place[0][0], words[sharpness]);
  writeBasis(alongT, place[1][0], words[sharpness + 1]);
  // A leaf's weights are offsets from the second, which therefore counts in full.
  if (!isGrid) for (const basis of [alongS, alongT]) [basis[1], basis[5], basis[9]] = [1, 0, 0];

  sums.fill(0);
  const origin = CONTROL.stride * words[WORD * (record + 1)];
  for (let k = 1; k < words[WORD * record]; k++) {
    weights.fill(0);
    if (isGrid) addWeights(k >> 2, alongS[k & 3], alongS[4 + (k & 3)], alongS[8 + (k & 3)]);
    for (let at = WORD * (node + 1) + 16 * k, column = 0; !isGrid && column < 4; column++) {
      let [value, slope, bend] = [0, 0, 0];
      for (let row = 0; row < 4; row++, at++) {
        value += words[at] * alongS[row];
        slope += words[at] * alongS[4 + row];
        bend += words[at] * alongS[8 + row];
      }
      addWeights(column, value, slope, bend);
    }
    const control = CONTROL.stride * words[WORD * (record + 1) + k];
    for (const field of SUMMED) {
      const offset = controls[control + field] - controls[origin + field];
      for (let order = 0; order < 6; order++) sums[CONTROL.stride * order + field] += weights[order] * offset;
    }
  }
  for (const field of SUMMED) sums[field] += controls[origin + field];
}

/** Which of the patch's records holds a point, and where. */
function locate(
  { patches, subdivision }: PreparedMesh,
  patch: number,
  channel: number,
  u: number,
  v: number,
): [number, Place] {
  const at = WORD * patch + 4 * channel;
  const { words } = subdivision!;
  const kind = kindOf(patches, patch);
  if (kind === KIND.triangle) {
    const inward: Vec3 = [1 - u - v, -1, -1];
    return u >= v ? [words[at], [[1 - u + v, -1, 1], inward]] : [words[at + 1], [inward, [1 + u - v, 1, -1]]];
  }
  const place: Place =
    kind === KIND.quad
      ? [
          [u, 1, 0],
          [v, 0, 1],
        ]
      : [
          [1 - u, -1, 0],
          [1 - v, 0, -1],
        ];
  return [words[at + (words[at + 1] === WHOLE ? 0 : enterQuarter(place))], place];
}

function turnOf(change: Vec3, normal: Vec3, size: number): Vec3 {
  return scale(addScaled(change, normal, -dot(change, normal)), 1 / size);
}

/** The triangle that touches the surface at these weights. `flat` gives the cage's own. */
export function limitCorners(
  mesh: PreparedMesh,
  patch: number,
  [, givenU, givenV]: Vec3,
  strength: number,
  flat: () => Corners,
): Corners {
  // Beyond its patch, the surface goes on along its tangent plane.
  let [u, v] = [Math.min(Math.max(givenU, 0), 1), Math.min(Math.max(givenV, 0), 1)];
  if (kindOf(mesh.patches, patch) === KIND.triangle && u + v > 1) [u, v] = [u / (u + v), v / (u + v)];
  const alongPatch = ([s, t]: Place, byS: Vec3, byT: Vec3): Vec3[] =>
    [1, 2].map((k) => addScaled(scale(byS, s[k]), byT, t[k]));
  const spread = (value: Vec3, [byU, byV]: Vec3[]): Vec3[] => {
    const first = blend([value, byU, byV], [1, -u, -v]);
    return [first, add(first, byU), add(first, byV)];
  };

  let [record, place] = locate(mesh, patch, 0, u, v);
  evaluate(mesh, record, place);
  const [point, s, t, ss, st, tt] = [0, 1, 2, 3, 4, 5].map((order) => vec3At(sums, CONTROL.stride * order));
  const positions = spread(point, alongPatch(place, s, t));
  const across = scale(cross(s, t), mesh.winding);
  const size = length(across);
  let normals: Vec3[];
  if (size > 1e-6 * (dot(s, s) + dot(t, t))) {
    const normal = scale(across, 1 / size);
    const [byS, byT] = [add(cross(ss, t), cross(s, st)), add(cross(st, t), cross(s, tt))].map((change) =>
      turnOf(change, normal, size * mesh.winding),
    );
    normals = spread(
      normal,
      alongPatch(place, byS, byT).map((turn) => scale(turn, Math.min(MOST_TURN / length(turn), 1))),
    );
  } else normals = flat().normals;

  const second = locate(mesh, patch, 1, u, v);
  if (second[0] !== record) evaluate(mesh, ...([record, place] = second));
  const [uv, uvByS, uvByT] = [0, 1, 2].map((order): Vec3 => [
    sums[CONTROL.stride * order + CONTROL.u],
    sums[CONTROL.stride * order + CONTROL.v],
    0,
  ]);
  const corners = { positions, normals, uvs: spread(uv, alongPatch(place, uvByS, uvByT)) };
  if (strength === 1) return corners;
  const cage = flat();
  for (const key of ['positions', 'uvs'] as const)
    corners[key] = corners[key].map((own, k) => addScaled(scale(own, strength), cage[key][k], 1 - strength));
  return corners;
}

/** Points whose convex hull holds the patch, at any strength. */
export function hullOf({ controls, patches, subdivision }: PreparedMesh, patch: number): Vec3[] {
  const { words } = subdivision!;
  const kind = kindOf(patches, patch);
  const first = 4 * (patch - Number(kind === KIND.other_half));
  const points = [first, first + 1, first + 2, kind === KIND.triangle ? first : first + 4].map(
    (at) => patches[at],
  );
  for (const record of new Set(words.subarray(WORD * patch, WORD * patch + 4)))
    if (record !== WHOLE)
      points.push(...words.subarray(WORD * (record + 1), WORD * (record + 1) + words[WORD * record]));
  return points.map((control) => vec3At(controls, CONTROL.stride * control));
}
