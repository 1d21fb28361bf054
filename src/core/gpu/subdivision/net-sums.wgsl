// A point of one net's surface, and its derivatives: from a grid, from a leaf of a tree, or from a polynomial.
#include "words.wgsl"

const SHARP = 10.0;

// The first, third and fourth cubic B-splines, their slopes and their second derivatives. They weigh offsets from the
// second point, which needs no weight of its own. A crease at 0 pulls the curve to that point.
fn basisAt(t: f32, sharpness: f32) -> mat3x3f {
  let r = 1 - t;
  var basis = mat3x3f(
    r * r * r / 6, 2.0 / 3 - r * r * (1 - r / 2), t * t * t / 6,
    -r * r / 2, r * (2 - 1.5 * r), t * t / 2,
    r, 3 * r - 2, t,
  );
  if (sharpness > 0) {
    var pull = select(vec3f(0), vec3f(basis[0].x, basis[1].x, basis[2].x), sharpness >= SHARP);
    var zoom = 2.0;
    for (var left = select(sharpness, 0, sharpness >= SHARP); left > 0; left -= 1) {
      let a = max(2 - zoom * t, 0);
      let b = max(1 - zoom * t, 0);
      pull += vec3f((a * a * a - 4 * b * b * b) / 6 / zoom, (4 * b * b - a * a) / 2, (a - 4 * b) * zoom) * (min(left, 1) / 4);
      zoom *= 2;
    }
    basis -= mat3x3f(pull.x, pull.x, 0, pull.y, pull.y, 0, pull.z, pull.z, 0);
  }
  return basis;
}

// A curve's point and its two derivatives, from its second control point and the others' offsets from that.
fn curveAt(second: vec4f, offsets: mat3x4f, basis: mat3x3f) -> mat3x4f {
  let sums = offsets * basis;
  return mat3x4f(second + sums[0], sums[1], sums[2]);
}

// The same for single numbers, of which all but the second are offsets.
fn numberAt(values: vec4f, basis: mat3x3f) -> vec3f {
  let sums = values.xzw * basis;
  return vec3f(values.y + sums.x, sums.yz);
}

// X, Y, Z and U, and apart from them V, with their derivatives by S and T. The second ones are by SS, ST and TT.
struct Sums {
  first: mat3x4f,
  v: vec3f,
  second: mat3x3f,
}

fn sumsAt(origin: Control) -> Sums {
  return Sums(mat3x4f(origin.positionAndU, vec4f(), vec4f()), vec3f(origin.normalAndV.w, 0, 0), mat3x3f());
}

// A row of a grid as a curve along S: X, Y, Z and U in the first three columns, and V in the last.
// Offsets from one point keep the derivatives exact far from the origin.
fn rowAt(at: vec4u, origin: Control, alongS: mat3x3f) -> mat4x4f {
  let second = controls[at.y].positionAndU;
  let offsets = mat3x4f(controls[at.x].positionAndU - second, controls[at.z].positionAndU - second, controls[at.w].positionAndU - second);
  let row = curveAt(second - origin.positionAndU, offsets, alongS);
  let vs = vec4f(controls[at.x].normalAndV.w, controls[at.y].normalAndV.w, controls[at.z].normalAndV.w, controls[at.w].normalAndV.w);
  return mat4x4f(row[0], row[1], row[2], vec4f(numberAt(vs - vec4f(vs.y, origin.normalAndV.w, vs.yy), alongS), 0));
}

fn addRow(sums: ptr<function, Sums>, row: mat4x4f, alongT: vec3f) {
  (*sums).first += mat3x4f(row[0] * alongT.x, row[1] * alongT.x, row[0] * alongT.y);
  (*sums).v += row[3].xyx * alongT.xxy;
  (*sums).second += mat3x3f(row[2].xyz * alongT.x, row[1].xyz * alongT.y, row[0].xyz * alongT.z);
}

fn sumGrid(record: u32, shift: u32, alongS: mat3x3f, alongT: mat3x3f) -> Sums {
  let front = wordAt(record + 1);
  let back = wordAt(record + 2);
  let origin = controls[shift + u32(front.high.y)];
  let columns = transpose(alongT);
  var sums = sumsAt(origin);
  addRow(&sums, rowAt(shift + vec4u(front.low), origin, alongS), columns[0]);
  addRow(&sums, rowAt(shift + vec4u(front.high), origin, alongS), vec3f(1, 0, 0) - columns * vec3f(1));
  addRow(&sums, rowAt(shift + vec4u(back.low), origin, alongS), columns[1]);
  addRow(&sums, rowAt(shift + vec4u(back.high), origin, alongS), columns[2]);
  return sums;
}

fn sumLeaf(record: u32, node: u32, shift: u32, alongS: mat3x3f, alongT: mat3x3f) -> Sums {
  let size = u32(wordAt(record).low.x);
  var listed = wordAt(record + 1).low;
  let origin = controls[shift + u32(listed.x)];
  var sums = sumsAt(origin);
  for (var k = 1u; k < size; k++) {
    listed = listed.yzwx;
    if (k % 4 == 0) {
      listed = netControls(record, k / 4);
    }
    let control = controls[shift + u32(listed.x)];
    let lower = wordAt(node + 1 + 2 * k);
    let upper = wordAt(node + 2 + 2 * k);
    let byT = curveAt(lower.high, mat3x4f(lower.low, upper.low, upper.high), alongT);
    let weights = mat3x3f(numberAt(byT[0], alongS), numberAt(byT[1], alongS), numberAt(byT[2], alongS));
    let offset = control.positionAndU - origin.positionAndU;
    sums.first += mat3x4f(offset * weights[0].x, offset * weights[0].y, offset * weights[1].x);
    sums.v += (control.normalAndV.w - origin.normalAndV.w) * vec3f(weights[0].xy, weights[1].x);
    sums.second += mat3x3f(offset.xyz * weights[0].z, offset.xyz * weights[1].y, offset.xyz * weights[2].x);
  }
  return sums;
}

// Four cubics and their two derivatives, by Horner's rule.
fn cubicsAt(terms: mat4x4f, t: f32) -> mat3x4f {
  let a = terms[3] * t + terms[2];
  let b = a * t + terms[1];
  let c = terms[3] * t + a;
  return mat3x4f(b * t + terms[0], c * t + b, 2 * (terms[3] * t + c));
}

fn termsAt(word: u32) -> mat4x4f {
  return mat4x4f(wordAt(word).low, wordAt(word).high, wordAt(word + 1).low, wordAt(word + 1).high);
}

fn sumPolynomial(record: u32, at: vec2f) -> Sums {
  let lower = polynomialOf(record, 0);
  let upper = polynomialOf(record, 1);
  let a = cubicsAt(termsAt(lower), at.x);
  let b = cubicsAt(termsAt(lower + 2), at.x);
  let c = cubicsAt(termsAt(upper), at.x);
  let d = cubicsAt(termsAt(upper + 2), at.x);
  let value = cubicsAt(mat4x4f(a[0], b[0], c[0], d[0]), at.y);
  let byS = cubicsAt(mat4x4f(a[1], b[1], c[1], d[1]), at.y);
  let bySs = cubicsAt(mat4x4f(a[2], b[2], c[2], d[2]), at.y);
  let vs = cubicsAt(mat4x4f(wordAt(lower + 4).low, wordAt(lower + 4).high, wordAt(upper + 4).low, wordAt(upper + 4).high), at.y);
  let v = cubicsAt(transpose(mat4x4f(vs[0], vs[1], vec4f(), vec4f())), at.x);
  return Sums(mat3x4f(value[0], byS[0], value[1]), vec3f(v[0].x, v[1].x, v[0].y), mat3x3f(bySs[0].xyz, byS[1].xyz, value[2].xyz));
}
