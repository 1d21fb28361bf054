// A patch of a cage lies within the hull of its nets, and below full strength of its face too.
#include "words.wgsl"

fn isHullOutside(index: u32) -> bool {
  let kind = kindOf(patches[index].w);
  let first = index - u32(kind == KIND_OTHER_HALF);
  let corners = vec4u(patches[first].xyz, patches[first + u32(isHalf(kind))].x);
  let records = wordAt(index - frame.firstPatch).low;
  var farthest = vec4f(-3e38);
  for (var corner = 0; corner < 4; corner++) {
    farthest = max(farthest, positionOf(corners[corner]) * frame.planes);
  }
  // The corners of a patch in view have settled it.
  for (var quarter = 0; quarter < 4 && any(farthest < vec4f(0)); quarter++) {
    let record = u32(select(records[quarter], records.x, records[quarter] < 0));
    for (var place = 0u; place < u32(wordAt(record).low.x); place++) {
      farthest = max(farthest, positionOf(frame.firstControl + u32(ofQuarter(netControls(record, place / 4), place % 4))) * frame.planes);
    }
  }
  return any(farthest < vec4f(0));
}
