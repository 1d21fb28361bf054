// Copies a texture of any format to floats. SAMPLER and DIVISOR are defined for its type.
precision highp float;

uniform highp SAMPLER source;

void main() {
  gl_FragColor = vec4(texelFetch(source, ivec2(gl_FragCoord.xy), 0)) / DIVISOR;
}
