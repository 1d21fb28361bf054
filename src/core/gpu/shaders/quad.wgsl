// A quad's surface. cpu/quad.ts does the same on the CPU. Needs the binding `patches`.
#include "limit.wgsl"
#include "surface.wgsl"
#include "pattern.wgsl"

// What the four edges add, each fading out towards the side opposite, and its change along U and V.
fn quadBend(own: vec4u, other: vec4u, uv: vec2f) -> mat3x3f {
  var sum = mat3x3f();
  for (var side = 0u; side < 4; side++) {
    // The other half is turned, and each half's edge along V runs backwards.
    let record = select(own, other, side >= 2);
    let at = select(uv, 1 - uv, side >= 2);
    let alongV = side % 2 == 1;
    let start = controls[select(record.x, record.z, alongV)];
    let end = controls[select(record.y, record.x, alongV)];
    let t = select(at.x, 1 - at.y, alongV);
    let fade = 1 - select(at.y, at.x, alongV);
    var ends = mat2x3f(start.normalAndV.xyz, end.normalAndV.xyz);
    if ((record.w & NO_CREASE) != NO_CREASE) {
      ends = curveNormals(record.w & NO_CREASE, 2 - side % 2);
    }
    let pulls = edgeBend(end.positionAndU.xyz - start.positionAndU.xyz, ends[0], ends[1]);
    let both = t * (1 - t);
    let lead = 1 - 2 * t;
    let bend = pulls * vec2f(both, f32(frame.cubic) * both * lead);
    let along = pulls * vec2f(lead, f32(frame.cubic) * (lead * lead - 2 * both)) * fade;
    let turn = select(1.0, -1.0, side >= 2);
    sum += mat3x3f(bend * fade, turn * select(along, -bend, alongV), -turn * select(bend, along, alongV));
  }
  return sum;
}

fn twisted(own: mat3x3f, far: vec3f, shares: vec3f) -> mat3x3f {
  let twist = own[0] - own[1] - own[2] + far;
  return own + mat3x3f(twist * shares.x, twist * shares.y, twist * shares.z);
}

// A patch's corners. For half a quad, those of the triangle that touches its surface at these weights.
fn inputCornersAt(index: u32, firstControl: u32, weights: vec3f) -> Corners {
  let shift = vec4u(vec3u(firstControl), 0);
  let own = loadCorners(patches[index] + shift);
  let kind = kindOf(patches[index].w);
  if (!isHalf(kind)) {
    return own;
  }
  let other = patches[partnerOf(index, kind)] + shift;
  let far = controls[other.x];
  let u = weights.y;
  let v = weights.z;
  var bent = mat3x3f();
  if (!SUBDIVIDES && frame.smoothingStrength != 0) {
    bent = quadBend(patches[index] + shift, other, weights.yz) * mat3x3f(1, -u, -v, 1, 1 - u, -v, 1, -u, 1 - v);
  }
  let shares = vec3f(0, v, u) - u * v;
  let uvTwist = own.uvs[0] - own.uvs[1] - own.uvs[2] + vec2f(far.positionAndU.w, far.normalAndV.w);
  return Corners(
    twisted(own.positions, far.positionAndU.xyz, shares) + bent,
    twisted(own.normals, far.normalAndV.xyz, shares),
    own.uvs + mat3x2f(uvTwist * shares.x, uvTwist * shares.y, uvTwist * shares.z),
    own.crease,
    true,
  );
}
