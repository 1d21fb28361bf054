#ifdef DISPLACEMENT_MASK
var displacementMaskSampler: sampler;
var displacementMask: texture_2d<f32>;
#endif

// How much of the displacement is here, as in the core.
fn displacementShare() -> f32 {
  var share = select(1.0, saturate((fragmentInputs.vPositionW.y - uniforms.displacementBase.x) / uniforms.displacementBase.y), uniforms.displacementBase.y > 0);
#ifdef DISPLACEMENT_MASK
  share *= textureSample(displacementMask, displacementMaskSampler, fragmentInputs.vMainUV1).r;
#endif
  return share * uniforms.groupShare;
}

#ifdef TRIPLANAR
fn mapFromPlane() -> mat2x2f {
  return mat2x2f(uniforms.mapFromPlane.xy, uniforms.mapFromPlane.zw);
}

// The map as projected along X, Y and Z, each weighted as the core weights heights.
fn triplanarSamples(map: texture_2d<f32>, mapSampler: sampler, normal: vec3f) -> mat3x4f {
  let point = (uniforms.tileFromWorld * vec4f(fragmentInputs.vPositionW, 1)).xyz;
  let facing = normalize((vec4f(normal, 0) * uniforms.worldFromTile).xyz);
  let fourth = facing * facing * facing * facing;
  let shares = fourth * fourth / dot(fourth, fourth);
  return mat3x4f(
    vec4f(textureSample(map, mapSampler, mapFromPlane() * point.zy + uniforms.mapOffset).rgb, 1) * shares.x,
    vec4f(textureSample(map, mapSampler, mapFromPlane() * point.xz + uniforms.mapOffset).rgb, 1) * shares.y,
    vec4f(textureSample(map, mapSampler, mapFromPlane() * point.xy + uniforms.mapOffset).rgb, 1) * shares.z,
  );
}

fn triplanarColor(map: texture_2d<f32>, mapSampler: sampler, normal: vec3f) -> vec4f {
  return triplanarSamples(map, mapSampler, normal) * vec3f(1);
}

// How far a weighted texel of a normal map leans along its plane's axes. Babylon's frame points along -u and -v.
fn leanOf(texel: vec4f) -> vec2f {
  let normal = 2 * texel.rgb / max(texel.a, 1e-6) - 1;
  let alongMap = -normal.xy * uniforms.vTangentSpaceParams / max(normal.z, 0.1);
  return texel.a * (alongMap * mapFromPlane()) / max(sqrt(abs(determinant(mapFromPlane()))), 1e-6);
}

// Slopes add up as heights do, so they are blended in place of normals.
fn triplanarNormal(map: texture_2d<f32>, mapSampler: sampler, normal: vec3f, level: f32) -> vec3f {
  let samples = triplanarSamples(map, mapSampler, normal);
  let x = leanOf(samples[0]);
  let y = leanOf(samples[1]);
  let z = leanOf(samples[2]);
  let inTile = vec3f(0, x.y, x.x) + vec3f(y.x, 0, y.y) + vec3f(z, 0);
  let lean = (vec4f(inTile, 0) * uniforms.tileFromWorld).xyz * uniforms.tileLength * level;
  return normalize(normal + lean - normal * dot(lean, normal));
}
#endif
