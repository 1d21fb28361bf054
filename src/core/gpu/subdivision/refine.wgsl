// Works out what depends on a cage's pose: see core/subdivision/words.ts.
#include "words.wgsl"

// Each column weighs a B-spline's four points in the coefficient of one power.
const POWERS = mat4x4f(1, 4, 1, 0, -3, 0, 3, 0, 3, -6, 3, 0, -1, 3, -3, 1) * (1.0 / 6);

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

// Each of a face's two patches writes two powers of T.
fn writePolynomial(record: u32, half: u32) {
  // Offsets from one point keep the derivatives exact far from the origin.
  let origin = controls[frame.firstControl + u32(netControls(record, 1).y)];
  var rows = array<mat4x4f, 2>();
  var vs = mat2x4f();
  for (var place = 0u; place < 16; place++) {
    let control = controls[frame.firstControl + u32(ofQuarter(netControls(record, place / 4), place % 4))];
    let byS = transpose(POWERS)[place % 4];
    let byT = select(transpose(POWERS)[place / 4].xy, transpose(POWERS)[place / 4].zw, half == 1);
    let offset = control.positionAndU - origin.positionAndU;
    let terms = mat4x4f(offset * byS.x, offset * byS.y, offset * byS.z, offset * byS.w);
    let v = (control.normalAndV.w - origin.normalAndV.w) * byS;
    rows = array(rows[0] + terms * byT.x, rows[1] + terms * byT.y);
    vs += mat2x4f(v * byT.x, v * byT.y);
  }
  if (half == 0) {
    rows[0][0] += origin.positionAndU;
    vs[0].x += origin.normalAndV.w;
  }
  let first = frame.firstControl + frame.firstWord + polynomialOf(record, half);
  controls[first] = Control(rows[0][0], rows[0][1]);
  controls[first + 1] = Control(rows[0][2], rows[0][3]);
  controls[first + 2] = Control(rows[1][0], rows[1][1]);
  controls[first + 3] = Control(rows[1][2], rows[1][3]);
  controls[first + 4] = Control(vs[0], vs[1]);
}

fn refine(item: u32) {
  if (item < frame.controlCount - frame.cageCount && frame.jointCount + frame.morphCount > 0) {
    refinePoint(item);
  }
  if (item < frame.polynomialPatches && wordAt(item).low.y < 0) {
    writePolynomial(u32(wordAt(item).low.x), item % 2);
  }
}
