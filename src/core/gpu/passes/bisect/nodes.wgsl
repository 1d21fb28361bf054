// The nodes that are split, in a hash table by key. Keys up to the last root's are their own slots: those above the roots
// join all trees into one. Needs the bindings `frame` and `roots`, and a function `keyIn`.
#include "bisection.wgsl"
#include "frame.wgsl"
#include "mesh.wgsl"

// Twice the pieces' unit, so that the middle of a leaf's edge is a whole number too.
const ROOT_SIZE = 2 * i32(WHOLE_WEIGHT);
const MOST_PROBES = 128u;

fn firstSlotOf(key: u32) -> u32 {
  let mixed = (key ^ (key >> 15)) * 0x9e3779b1;
  return 2 * frame.firstRoot + (mixed ^ (mixed >> 16)) % (frame.nodeSlots - 2 * frame.firstRoot - MOST_PROBES);
}

// A node that is not in the table has slot 0, whose rank is 0.
fn slotOf(key: u32) -> u32 {
  if (key < 2 * frame.firstRoot) {
    return key;
  }
  let first = firstSlotOf(key);
  for (var slot = first; slot < first + MOST_PROBES; slot++) {
    let found = keyIn(slot);
    if (found == key || found == 0) {
      return select(0, slot, found == key);
    }
  }
  return 0;
}

fn rootOf(key: u32) -> u32 {
  return (key >> depthOf(key)) - frame.firstRoot;
}

fn depthOf(key: u32) -> u32 {
  return highestBit(key) - highestBit(frame.firstRoot);
}

fn triangleOfRoot(root: u32) -> Triangle {
  return rootTriangle(roots[root].w, ROOT_SIZE);
}

fn triangleOf(key: u32) -> Triangle {
  return descend(triangleOfRoot(rootOf(key)), key, depthOf(key));
}

// The roots' pieces lie behind their rings: see core/bisection/roots.ts.
fn pieceOfRoot(root: u32) -> vec4u {
  return roots[frame.inputPatchCount + root];
}

// A corner of a node, as a point of its root's patch. The two weights round opposite ways, so that borders stay borders.
fn pointInPatch(piece: vec4u, point: vec2i) -> vec2i {
  let weights = vec3u(vec3i(ROOT_SIZE - point.x - point.y, point)) / 2;
  let sums = vec2u(dot(piece.xyz & vec3u(0xffff), weights), dot(piece.xyz >> vec3u(16), weights));
  return 2 * vec2i((sums + WHOLE_WEIGHT / 2 - vec2u(0, 1)) / WHOLE_WEIGHT);
}

fn inPatch(piece: vec4u, t: Triangle) -> Triangle {
  return Triangle(pointInPatch(piece, t.a), pointInPatch(piece, t.b), pointInPatch(piece, t.c));
}

// Depth holds a whole patch to `maxFactor`. A piece of one may get there sooner, which shows in how thick its node is.
fn maySplit(piece: vec4u, t: Triangle) -> bool {
  let b = (t.b - t.a) / 2;
  let c = (t.c - t.a) / 2;
  let spans = max(abs(vec3i(b, b.x + b.y)), max(abs(vec3i(c, c.x + c.y)), abs(vec3i(c - b, c.x + c.y - b.x - b.y))));
  let thickness = (b.x * c.y - b.y * c.x) / max(max(spans.x, spans.y), max(spans.z, 1));
  return (piece.x | piece.y | piece.z) == WHOLE_WEIGHT * 0x10001 || f32(thickness) * frame.maxFactor > f32(WHOLE_WEIGHT);
}

fn siteOfPoint(point: vec2i) -> u32 {
  if (point.x + point.y == ROOT_SIZE) {
    return select(select(3u, 2u, point.x == 0), 1u, point.y == 0);
  }
  return select(select(INSIDE, 5u, point.y == 0), select(4u, 0u, point.y == 0), point.x == 0);
}

// A point of a patch's site `own`, as a point of the site `theirs` that coincides with it.
fn pointAcross(point: vec2i, own: u32, theirs: u32, isReversed: bool) -> vec2i {
  let site = theirs % SITES_PER_PATCH;
  if (site < 3) {
    return patchCorner(site, ROOT_SIZE);
  }
  let fromStart = vec3i(point.y, ROOT_SIZE - point.y, point.x)[own % 3];
  let along = select(fromStart, ROOT_SIZE - fromStart, isReversed);
  return patchCorner(site + 1, ROOT_SIZE - along) + patchCorner(site + 2, along);
}
