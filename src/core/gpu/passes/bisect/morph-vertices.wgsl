// Writes the vertices of a bisected mesh. A new vertex starts in the middle of the edge that it splits, and moves to
// the surface as its rank rises. The ends of that edge may be on their way too, so a vertex is a weighted sum of points of
// the surface. cpu/bisect/morph.ts does the same on the CPU.
#include "bisection.wgsl"
#include "full-surface.wgsl"

@group(0) @binding(0) var<storage> patches: array<vec4u>;
@group(0) @binding(1) var<storage> controls: array<Control>;
@group(0) @binding(2) var<storage> creases: array<Crease>;
@group(0) @binding(3) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(4) var heights: texture_2d<f32>;
@group(0) @binding(5) var heightSampler: sampler;
@group(0) @binding(6) var stamp: texture_2d<f32>;
@group(0) @binding(7) var mask: texture_2d<f32>;
@group(0) @binding(8) var mips: texture_2d<f32>;
@group(0) @binding(9) var<storage> pieces: array<vec4u>;
// For each leaf, a byte for each ancestor from its parent up, and then its key. A byte has the ranks until that ancestor's
// vertices are in place.
@group(0) @binding(10) var<storage> lineages: array<vec4u>;

// A triangle whose apex is the vertex, in the leaf's lattice, and the steps up from it to one that is in place.
struct Ascent {
  triangle: Triangle,
  sides: u32,
  steps: u32,
  // The ancestors that are not in place.
  moving: u32,
}

fn lagOf(lineage: vec4u, ancestor: u32) -> u32 {
  return (select(select(lineage.x, lineage.y, ancestor >= 4), lineage.z, ancestor >= 8) >> (8 * (ancestor % 4))) & 0xff;
}

fn ascentOf(lineage: vec4u, point: vec2i) -> Ascent {
  var t = rootTriangle(0, i32(frame.lattice));
  var moving = 0u;
  for (; moving < MORPH_LEVELS && lagOf(lineage, moving) != 0; moving++) {
    t = parentOf(t, (lineage.w >> moving) & 1);
  }
  // Mostly, only the lattice's last vertices are on their way. Each lies between its neighbours along one axis.
  if (moving == 1 && frame.lattice > 1) {
    let axis = point & vec2i(1);
    return Ascent(Triangle(point, point, point + axis), 0, u32(axis.x != axis.y), 1);
  }
  var sides = 0u;
  var depth = 0u;
  for (; moving > 0 && depth < 32 && any(t.a != point) && any(t.b != point) && any(t.c != point); depth++) {
    sides = 2 * sides + sideOf(t, point);
    t = childOf(t, sides & 1);
  }
  t.a = point;
  return Ascent(t, sides, depth - min(depth, latticeDepth()), moving);
}

fn morphedVertex(vertex: u32) -> Vertex {
  let leaf = patchOf(VERTEX, vertex);
  let piece = weightsOfPiece(pieces[leaf]);
  let lineage = lineages[leaf];
  var ascent = ascentOf(lineage, latticePointOf(plans[leaf], vertex));
  var domain = DomainPoint(pieces[leaf].w, vec3f(), INSIDE, f32(frame.lattice), leafSpanOf(piece), 0, 0);

  // Compilers inline every call, so one loop takes each apex on the way up, and then the last triangle's corners.
  var sum = SurfacePoint();
  var normal = vec3f(0);
  for (var shares = vec3f(1, 0, 0); any(shares > vec3f(0));) {
    let t = ascent.triangle;
    var share = shares.x;
    if (ascent.steps > 0) {
      let lag = f32(lagOf(lineage, ascent.moving - ascent.steps)) / f32(frame.morphRanks);
      let half = share * lag / 2;
      let side = ascent.sides & 1;
      share *= max(1 - lag, 0);
      shares = select(vec3f(shares.y, shares.z + half, half), vec3f(shares.z, half, shares.y + half), side != 0);
      ascent = Ascent(parentOf(t, side), ascent.sides >> 1, ascent.steps - 1, ascent.moving);
    } else {
      shares = vec3f(shares.yz, 0);
      ascent.triangle = Triangle(t.b, t.c, t.a);
    }
    if (share > 0) {
      domain.weights = piece * weightsAt(t.a, i32(frame.lattice));
      domain.site = siteAt(domain.weights);
      var point: SurfacePoint;
      if (ALL_FEATURES) {
        point = fullSurfaceAt(domain);
      } else {
        point = plainSurfaceAt(domain);
      }
      sum = SurfacePoint(sum.position + share * point.position, sum.normal + share * point.normal, sum.uv + share * point.uv);
      normal = point.normal;
    }
  }
  sum.normal = unitOr(sum.normal, normal);
  return packVertex(sum, vec2f(domain.factor / domain.span / f32(MAX_FACTOR), 0));
}

// A workgroup holds its registers until its slowest thread ends, so these are small.
@compute @workgroup_size(128)
fn main(invocation: Invocation) {
  let walk = walkOf(VERTEX, invocation, VERTEX_LANES);
  for (var vertex = walk.x; vertex < walk.y; vertex += VERTEX_LANES) {
    vertices[vertex] = morphedVertex(vertex);
  }
}
