// Each override is a slider in the panel.
override waveHeight = 0.24; // 0 to 0.4
override wavelength = 7; // 3 to 14
override choppiness = 0.8; // 0 to 1.4
override speed = 0.6; // 0 to 2
override maxDisplacement = 1.5;

// Gerstner waves: water moves in circles, which
// sharpens the crests and widens the troughs.
fn displace(point: Point) -> vec3f {
  var offset = vec3f(0);
  var k = 6.2832 / wavelength;
  var size = waveHeight;
  for (var i = 0.0; i < 12; i += 1) {
    let angle = 1.1 * sin(2.4 * i) - 2;
    let along = vec2f(cos(angle), sin(angle));
    // In deep water, longer waves are faster.
    let turn = sqrt(9.81 * k) * speed * time;
    let phase = k * dot(along, point.world.xz) - turn + i * i;
    let sway = choppiness * cos(phase) * along;
    offset += size * vec3f(sway.x, sin(phase), sway.y);
    k *= 1.36;
    size *= 0.66;
  }
  return offset;
}
