// core/subdivision/refine.ts does the same on the CPU. A pose leaves the UVs alone.
#include "words.wgsl"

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
