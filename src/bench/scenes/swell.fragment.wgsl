// Six crossing waves, from 0 to 1.
varying vUV: vec2f;
uniform phase: f32;

@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  var height = 0.5;
  for (var wave = 1.0; wave <= 6.0; wave += 1.0) {
    let along = dot(input.vUV, vec2f(cos(2.4 * wave), sin(2.4 * wave)));
    height += 0.25 / exp2(wave - 1.0) * sin(12.0 * exp2(wave - 1.0) * along + wave * uniforms.phase);
  }
  fragmentOutputs.color = vec4f(height, height, height, 1.0);
}
