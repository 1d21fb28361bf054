// The prepared mesh and the output's vertices. A control is a control vertex: one of the input, after welding.
// See mesh/sites.ts for sites, sources and owners.

struct Control {
  positionAndU: vec4f,
  normalAndV: vec4f,
}

// Controls whose normals stand in for a patch's own, for each of its corners or edges.
struct Crease {
  directions: array<u32, 3>,
  acrossStarts: array<u32, 3>,
  acrossEnds: array<u32, 3>,
  curveStarts: array<u32, 3>,
  curveEnds: array<u32, 3>,
}

// Two whole vectors, so that a vertex takes two stores.
struct Vertex {
  positionAndDetail: vec4u,
  normalAndUv: vec4u,
}

// A patch's fourth word is its crease, with its kind above it.
const NO_CREASE = 0x3fffffffu;
const SITES_PER_PATCH = 6u;
// The site number of a point that is on no corner or edge of its patch.
const INSIDE = 6u;
// A flag in `starts`, on each owner whose corner or edge belongs to a visible patch.
const IN_USE = 0x80000000u;

fn kindOf(word: u32) -> u32 {
  return word >> KIND_SHIFT;
}

// The other half of a quad.
fn partnerOf(index: u32, kind: u32) -> u32 {
  return select(index - 1, index + 1, kind == KIND_QUAD);
}

// The range of a patch's sites, or of its whole quad's.
fn sitesOf(index: u32, kind: u32) -> vec2u {
  return SITES_PER_PATCH * vec2u(index - u32(kind == KIND_OTHER_HALF), index + 1 + u32(kind == KIND_QUAD));
}

fn siteOf(link: u32) -> u32 {
  return link >> LINK_FLAGBITS;
}

struct SurfacePoint {
  position: vec3f,
  normal: vec3f,
  uv: vec2f,
}

// `detail` is the factor over 64, and 1 at a poked centre.
fn packVertex(point: SurfacePoint, detail: vec2f) -> Vertex {
  return Vertex(
    vec4u(bitcast<vec3u>(point.position), pack2x16unorm(detail)),
    vec4u(pack2x16snorm(point.normal.xy), pack2x16snorm(vec2f(point.normal.z, 0)), bitcast<vec2u>(point.uv)),
  );
}

fn unpackVertex(vertex: Vertex) -> SurfacePoint {
  let normal = vec3f(unpack2x16snorm(vertex.normalAndUv.x), unpack2x16snorm(vertex.normalAndUv.y).x);
  return SurfacePoint(bitcast<vec3f>(vertex.positionAndDetail.xyz), normal, bitcast<vec2f>(vertex.normalAndUv.zw));
}

// Normalises a sum of unit vectors, which may have cancelled.
fn unitOr(direction: vec3f, fallback: vec3f) -> vec3f {
  let squared = dot(direction, direction);
  return select(fallback, direction * inverseSqrt(squared), squared > 1e-8);
}

// Dividing first keeps the square in range, for a mesh in any unit.
fn unitOrZero(direction: vec3f) -> vec3f {
  return unitOr(direction / max(dot(abs(direction), vec3f(1)), 1e-30), vec3f(0));
}

struct ControlExtras {
  color: vec4f,
  tangent: vec4f,
  uv2: vec2f,
}

// The optional attributes of one vertex of the output.
struct Extras {
  color: vec2u,
  tangent: vec2u,
  uv2: vec2f,
}

// The tangent becomes a unit vector across the normal.
fn packExtras(color: vec4f, tangent: vec4f, uv2: vec2f, normal: vec3f) -> Extras {
  let across = unitOr(tangent.xyz - normal * dot(tangent.xyz, normal), vec3f(1, 0, 0));
  return Extras(
    vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba)),
    vec2u(pack2x16snorm(across.xy), pack2x16snorm(vec2f(across.z, select(1.0, -1.0, tangent.w < 0)))),
    uv2,
  );
}
