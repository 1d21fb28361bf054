/**
 * An edge's *demand* is about how many segments a density will cut it into. It only decides which patches count as thin:
 * a ground whose map is stretched with it is not, and the side of a smoothed cylinder is thin the other way. What is
 * promised is kept by bisection, which measures the surface itself.
 */
import { errorAt, greatestOver } from '../cpu/pyramid.ts';
import { SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import { isGpuMap } from '../heightfield/gpu-map.ts';
import { CLAMPED } from '../heightfield/wrap.ts';
import { bend, CONTROL, distance } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { mapFromUv, mapPoints } from '../settings/displacement-space.ts';
import type { ResolvedDisplacement, ResolvedSettings } from '../settings/resolve.ts';
import type { Vec3 } from '../vector.ts';

/** The pyramid adds up worst cases, so edges turn out this much longer than it says. */
const PYRAMID_SLACK = 2;
/** Where the error is not known beforehand, only patches this many times longer than high count, and no detail finer. */
const [VERY_THIN, BLIND_TEXELS] = [16, 8];

/** The texels between vertices that keep the map within `error` over a patch. */
function spacingWithin(displacement: ResolvedDisplacement, uvs: Vec3[], error: number): number {
  const { map, wrap, mask, scale } = displacement;
  const share = mask && !isGpuMap(mask) ? greatestOver(mask, CLAMPED, uvs)[SPACING_COUNT + 1] : 1;
  const errors = greatestOver(map, wrap, mapPoints(displacement, uvs));
  const exceeds = (texels: number): boolean => Math.abs(scale) * share * errorAt(errors, texels) > error;
  let texels = 2 ** SPACING_COUNT;
  if (!exceeds(texels)) return Infinity;
  while (texels > 1 / 64 && exceeds(texels)) texels /= Math.SQRT2;
  return PYRAMID_SLACK * texels;
}

/** Of a triangle with these sides: its height over the longest. */
function heightOf([a, b, c]: number[]): number {
  const squared = (a + b + c) * (b + c - a) * (a + c - b) * (a + b - c);
  return Math.sqrt(Math.max(squared, 0)) / (2 * Math.max(a, b, c, 1e-30));
}

/** All that the demands depend on, besides the mesh. Numbers compare by value, and maps by identity. */
export function demandInputs({ density, displacement, smoothing }: ResolvedSettings): unknown[] {
  if (density.mode === 'length') return [density.mode, density.length];
  const { map, mask, mapping, units, scale, offset = [] } = displacement ?? {};
  const layout = displacement ? [map!.width, map!.height, mapping, ...mapFromUv(displacement)] : [];
  if (density.mode !== 'tolerance') return [density.mode, ...layout];
  return [
    density.error,
    smoothing?.method,
    smoothing?.strength,
    map,
    mask,
    units,
    scale,
    ...offset,
    ...layout,
  ];
}

/** Squared, for the three edges of each patch. Nothing where the settings give no reason to cut. */
export function demandsOf(mesh: PreparedMesh, settings: ResolvedSettings): Float64Array | undefined {
  const { patches, controls, patchCount } = mesh;
  const { density, displacement, smoothing } = settings;
  const error = density.mode === 'tolerance' ? density.error : undefined;
  if (density.mode !== 'length' && !displacement && !(error && smoothing)) return undefined;
  const demands = new Float64Array(3 * patchCount);
  const [lengths, own] = [0, 1].map(() => [0, 0, 0]);
  const uvs = [0, 1, 2].map((): Vec3 => [0, 0, 0]);
  const { width = 0, height = 0 } = displacement?.map ?? {};
  const [a, b, c, d] = displacement ? mapFromUv(displacement) : [1, 0, 0, 1];
  const texelsPerUnit = Math.max(Math.hypot(a * width, b * height), Math.hypot(c * width, d * height));
  const isKnown = error && displacement && !isGpuMap(displacement.map) && displacement.units !== 'world';

  for (let patch = 0; patch < patchCount; patch++) {
    const start = (k: number): number => patches[4 * patch + ((k + 1) % 3)];
    const end = (k: number): number => patches[4 * patch + ((k + 2) % 3)];
    for (let k = 0; k < 3; k++) {
      lengths[k] = distance(controls, start(k), end(k));
      own[k] = density.mode === 'length' ? lengths[k] / density.length : 0;
      uvs[k][0] = controls[CONTROL.stride * patches[4 * patch + k] + CONTROL.u];
      uvs[k][1] = controls[CONTROL.stride * patches[4 * patch + k] + CONTROL.v];
    }

    if (density.mode !== 'length' && displacement) {
      for (let k = 0; k < 3; k++) {
        const u = uvs[(k + 2) % 3][0] - uvs[(k + 1) % 3][0];
        const v = uvs[(k + 2) % 3][1] - uvs[(k + 1) % 3][1];
        own[k] =
          displacement.mapping === 'uv'
            ? Math.sqrt(((a * u + c * v) * width) ** 2 + ((b * u + d * v) * height) ** 2)
            : lengths[k] * texelsPerUnit;
      }
      const across = heightOf(own);
      const blind = Math.max(...own) > VERY_THIN * across ? Math.max(2 * across, BLIND_TEXELS) : Infinity;
      const spacing = isKnown ? spacingWithin(displacement, uvs, error) : blind;
      for (let k = 0; k < 3; k++) own[k] /= spacing;
    }

    if (error && smoothing) {
      // An edge's bow falls with the square of its segments.
      const share = smoothing.strength / (smoothing.method === 'pn' ? 8 : 4) / error;
      for (let k = 0; k < 3; k++) {
        const bow = bend(controls, start(k), end(k)) + bend(controls, end(k), start(k));
        own[k] = Math.sqrt(own[k] ** 2 + share * bow);
      }
      // On a saddle, two straight edges can enclose a curved one.
      const most = Math.max(...own);
      const excess = 2 * most - own[0] - own[1] - own[2];
      for (let k = 0; k < 3 && excess > 0; k++) own[k] = Math.min(own[k] + 0.75 * excess, most);
    }

    // A patch that asks for nothing is still cut where its neighbours are, and then by its own shape.
    const faint = 1e-3 / Math.max(...lengths, 1e-30);
    for (let k = 0; k < 3; k++) demands[3 * patch + k] = own[k] ** 2 + (faint * lengths[k]) ** 2;
  }
  return demands;
}
