// debug.vertex.wgsl, for WebGL 2.
attribute vec3 position;
attribute vec3 normal;
attribute vec2 detail;
#ifdef INSTANCES
attribute vec4 world0;
attribute vec4 world1;
attribute vec4 world2;
attribute vec4 world3;
#endif
uniform mat4 world;
uniform mat4 view;
uniform mat4 projection;
varying vec3 viewPosition;
varying vec3 worldNormal;
varying vec2 surfaceDetail;

void main() {
  mat4 worldFromObject = world;
#ifdef THIN_INSTANCES
  worldFromObject *= mat4(world0, world1, world2, world3);
#elif defined(INSTANCES)
  worldFromObject = mat4(world0, world1, world2, world3);
#endif
  viewPosition = (view * worldFromObject * vec4(position, 1.0)).xyz;
  gl_Position = projection * vec4(viewPosition, 1.0);
#ifdef WIREFRAME
  vec4 nearer = projection * vec4(0.997 * viewPosition, 1.0);
  gl_Position.z = nearer.z / nearer.w * gl_Position.w;
#endif
  worldNormal = transpose(inverse(mat3(worldFromObject))) * normal;
  surfaceDetail = detail;
}
