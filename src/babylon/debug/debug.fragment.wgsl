uniform factorColors: array<vec4f, 7>;
varying viewPosition: vec3f;
varying worldNormal: vec3f;
varying surfaceDetail: vec2f;

@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
#ifdef WIREFRAME
  fragmentOutputs.color = vec4f(0.75, 0.95, 1.0, 0.4);
#endif
#ifdef NORMALS
  fragmentOutputs.color = vec4f(0.5 + 0.5 * normalize(fragmentInputs.worldNormal), 1.0);
#endif
  let along = normalize(dpdx(fragmentInputs.viewPosition));
  let facet = normalize(cross(along, dpdy(fragmentInputs.viewPosition)));
  let light = 0.5 + 0.5 * abs(dot(facet, normalize(fragmentInputs.viewPosition)));
#ifdef GRADIENT
  fragmentOutputs.color = vec4f(mix(vec3f(0.16, 0.14, 0.5), vec3f(1.0, 0.85, 0.3), fragmentInputs.surfaceDetail.y) * light, 1.0);
#endif
#ifdef FACTORS
  let octave = clamp(6.0 + log2(fragmentInputs.surfaceDetail.x), 0.0, 5.999);
  let color = mix(uniforms.factorColors[u32(octave)], uniforms.factorColors[u32(octave) + 1u], fract(octave));
  fragmentOutputs.color = vec4f(color.rgb * light, 1.0);
#endif
}
