// debug.fragment.wgsl, for WebGL 2.
uniform vec4 factorColors[7];
varying vec3 viewPosition;
varying vec3 worldNormal;
varying vec2 surfaceDetail;

void main() {
  vec3 facet = normalize(cross(normalize(dFdx(viewPosition)), dFdy(viewPosition)));
  float light = 0.5 + 0.5 * abs(dot(facet, normalize(viewPosition)));
#ifdef WIREFRAME
  gl_FragColor = vec4(0.75, 0.95, 1.0, 0.4);
#endif
#ifdef NORMALS
  gl_FragColor = vec4(0.5 + 0.5 * normalize(worldNormal), 1.0);
#endif
#ifdef GRADIENT
  gl_FragColor = vec4(mix(vec3(0.16, 0.14, 0.5), vec3(1.0, 0.85, 0.3), surfaceDetail.y) * light, 1.0);
#endif
#ifdef FACTORS
  float octave = clamp(6.0 + log2(surfaceDetail.x), 0.0, 5.999);
  gl_FragColor = vec4(mix(factorColors[int(octave)], factorColors[int(octave) + 1], fract(octave)).rgb * light, 1.0);
#endif
}
