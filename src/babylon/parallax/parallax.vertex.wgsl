varying vReliefAxis: vec3f;

// Where an offset of one object unit takes this point. Under uneven scale, that is not along the world normal.
fn passReliefAxis(worldFromObject: mat4x4f, normal: vec3f) {
  vertexOutputs.vReliefAxis = (worldFromObject * vec4f(normalize(normal), 0)).xyz;
}
