import { deriveNormals } from '../../src/io/images/normal-map.ts';

function tabulate(width, height, heightAt) {
  const data = Float32Array.from({ length: width * height }, (_, index) =>
    heightAt(((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height),
  );
  return { width, height, data };
}

/** The rise of the surface along u and along v that a texel's normal stands for. */
function slopesAt(pixels, index) {
  const [x, y, z] = Array.from(pixels.subarray(4 * index, 4 * index + 3), (byte) => byte / 127.5 - 1);
  return [-x / z, -y / z];
}

test('normals have the slopes of the displaced surface, on the borders of an oblong map too', () => {
  const [width, height, depth] = [128, 64, 0.2];
  const phase = (u, v) => 2 * Math.PI * (u - v);
  const map = tabulate(width, height, (u, v) => 0.5 + 0.5 * Math.sin(phase(u, v)));
  const rise = tabulate(width, height, (u, v) => depth * Math.PI * Math.cos(phase(u, v)));
  const pixels = deriveNormals(map, depth);
  rise.data.forEach((expected, index) => {
    const [alongU, alongV] = slopesAt(pixels, index);
    expect(Math.abs(alongU - expected)).toBeLessThan(0.02);
    // One unit of v covers half the length that one of u does.
    expect(Math.abs(alongV + 2 * expected)).toBeLessThan(0.02);
  });
});

test('a clamped ramp has no cliff where its ends would meet', () => {
  const ramp = tabulate(16, 16, (u) => u);
  expect(slopesAt(deriveNormals(ramp, 0.5, 'clamp'), 0)[0]).toBeGreaterThan(0);
  expect(slopesAt(deriveNormals(ramp, 0.5, 'repeat'), 0)[0]).toBeLessThan(-1);
});
