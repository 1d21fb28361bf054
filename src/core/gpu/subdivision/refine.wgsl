// Works out what depends on a cage's pose: see core/subdivision/words.ts.
#include "words.wgsl"

// Each column weighs a B-spline's four points in the coefficient of one power.
const POWERS = mat4x4f(1, 4, 1, 0, -3, 0, 3, 0, 3, -6, 3, 0, -1, 3, -3, 1) * (1.0 / 6);

struct Polynomial {
  xyzu: mat4x4f,
  v: vec4f,
}

// core/subdivision/refine.ts does the same on the CPU. A pose leaves the UVs alone.
fn refinePoint(point: u32) {
  let range = vec2u(wordAt(frame.firstStencil + point).low.xy);
  var sum = vec3f(0);
  for (var at = range.x; at < range.y; at++) {
    let word = wordAt(at);
    for (var k = 0; k < 4; k++) {
      sum += controls[frame.firstControl + u32(word.low[k])].positionAndU.xyz * word.high[k];
    }
  }
  let control = frame.firstControl + frame.cageCount + point;
  controls[control].positionAndU = vec4f(sum, controls[control].positionAndU.w);
}

// A row of a face's net as a polynomial in S. Offsets from one point keep the derivatives exact far from the origin.
fn powersAlong(listed: vec4f, origin: Control) -> Polynomial {
  let at = frame.firstControl + vec4u(listed);
  let xyzu = origin.positionAndU;
  let offsets = mat4x4f(controls[at.x].positionAndU - xyzu, controls[at.y].positionAndU - xyzu, controls[at.z].positionAndU - xyzu, controls[at.w].positionAndU - xyzu);
  let vs = vec4f(controls[at.x].normalAndV.w, controls[at.y].normalAndV.w, controls[at.z].normalAndV.w, controls[at.w].normalAndV.w);
  return Polynomial(offsets * POWERS, (vs - origin.normalAndV.w) * POWERS);
}

// Each of a face's two patches writes two powers of T.
fn writePolynomial(record: u32, half: u32) {
  let front = wordAt(record + 1);
  let back = wordAt(record + 2);
  let origin = controls[frame.firstControl + u32(front.high.y)];
  let rows = array(powersAlong(front.low, origin), powersAlong(front.high, origin), powersAlong(back.low, origin), powersAlong(back.high, origin));
  let first = frame.firstControl + frame.firstWord + polynomialOf(record, half);
  var vs = mat2x4f();
  for (var k = 0u; k < 2; k++) {
    let byT = POWERS[2 * half + k];
    var xyzu = rows[0].xyzu * byT.x + rows[1].xyzu * byT.y + rows[2].xyzu * byT.z + rows[3].xyzu * byT.w;
    vs[k] = mat4x4f(rows[0].v, rows[1].v, rows[2].v, rows[3].v) * byT;
    if (half + k == 0) {
      xyzu[0] += origin.positionAndU;
      vs[0].x += origin.normalAndV.w;
    }
    controls[first + 2 * k] = Control(xyzu[0], xyzu[1]);
    controls[first + 2 * k + 1] = Control(xyzu[2], xyzu[3]);
  }
  controls[first + 4] = Control(vs[0], vs[1]);
}

// The items are the patches with polynomials, and then the refined points.
fn refine(item: u32) {
  if (item < frame.polynomialPatches) {
    if (wordAt(item).low.y < 0) {
      writePolynomial(u32(wordAt(item).low.x), item % 2);
    }
  } else if (item - frame.polynomialPatches < frame.controlCount - frame.cageCount && frame.jointCount + frame.morphCount > 0) {
    refinePoint(item - frame.polynomialPatches);
  }
}
