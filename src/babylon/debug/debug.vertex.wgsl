attribute position: vec3f;
attribute normal: vec3f;
attribute detail: vec2f;
#ifdef INSTANCES
attribute world0: vec4f;
attribute world1: vec4f;
attribute world2: vec4f;
attribute world3: vec4f;
#endif
uniform world: mat4x4f;
uniform view: mat4x4f;
uniform projection: mat4x4f;
varying viewPosition: vec3f;
varying worldNormal: vec3f;
varying surfaceDetail: vec2f;

@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  var world = uniforms.world;
#ifdef THIN_INSTANCES
  world *= mat4x4f(vertexInputs.world0, vertexInputs.world1, vertexInputs.world2, vertexInputs.world3);
#elif defined(INSTANCES)
  world = mat4x4f(vertexInputs.world0, vertexInputs.world1, vertexInputs.world2, vertexInputs.world3);
#endif
  var viewPosition = (uniforms.view * world * vec4f(vertexInputs.position, 1.0)).xyz;
  vertexOutputs.position = uniforms.projection * vec4f(viewPosition, 1.0);
#ifdef WIREFRAME
  // WebGPU has no depth bias for lines, so they take the depth of a point a little nearer the eye.
  let nearer = uniforms.projection * vec4f(0.997 * viewPosition, 1.0);
  vertexOutputs.position.z = nearer.z / nearer.w * vertexOutputs.position.w;
#endif

  let x = world[0].xyz;
  let y = world[1].xyz;
  let z = world[2].xyz;
  let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
  vertexOutputs.worldNormal = cofactors * vertexInputs.normal * sign(dot(x, cofactors[0]));
  vertexOutputs.viewPosition = viewPosition;
  vertexOutputs.surfaceDetail = vertexInputs.detail;
}
