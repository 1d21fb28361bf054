/** Light, sky and haze. Each look suits a scene of about its `shadowBox`'s size. */
import type { Look } from '../../state/example.ts';

export const EVENING: Look = {
  sun: { azimuth: 0.8, elevation: 0.19, color: [1, 0.66, 0.36], intensity: 20 },
  sky: {
    zenith: [0.09, 0.24, 0.52],
    horizon: [0.95, 0.52, 0.26],
    ground: [0.1, 0.08, 0.06],
    clouds: [1, 0.58, 0.4],
    intensity: 0.5,
    dip: 0.19,
  },
  exposure: 1.2,
  haze: { start: 3.8, end: 14 },
  shadowBox: { min: [-6, -0.8, -6], max: [6, 0.1, 6] },
};

export const MOUNTAINS: Look = {
  sun: { azimuth: -0.25, elevation: 0.3, color: [1, 0.76, 0.5], intensity: 8 },
  sky: {
    zenith: [0.11, 0.25, 0.6],
    horizon: [0.46, 0.55, 0.68],
    ground: [0.07, 0.08, 0.06],
    clouds: [1.1, 1, 0.92],
    intensity: 0.5,
    dip: 0.06,
  },
  exposure: 1.1,
  haze: { start: 7, end: 27 },
  shadowBox: { min: [-13, 0, -13], max: [13, 1.5, 13] },
};

export const WINTER: Look = {
  sun: { azimuth: 2.5, elevation: 0.36, color: [1, 0.84, 0.64], intensity: 5 },
  sky: {
    zenith: [0.16, 0.32, 0.75],
    horizon: [0.6, 0.68, 0.82],
    ground: [0.5, 0.55, 0.65],
    intensity: 0.6,
  },
  exposure: 1.55,
  haze: { start: 9, end: 16 },
  shadowBox: { min: [-5, -0.3, -5], max: [5, 0.9, 5] },
};

export const SEA: Look = {
  sun: { azimuth: 1.35, elevation: 0.42, color: [1, 0.85, 0.65], intensity: 3 },
  sky: {
    zenith: [0.08, 0.24, 0.62],
    horizon: [0.5, 0.64, 0.8],
    ground: [0.02, 0.08, 0.13],
    clouds: [1.2, 1.1, 1],
    dip: 0.16,
  },
  exposure: 1.3,
  haze: { start: 14, end: 42 },
  shadowBox: { min: [-14, -2, -14], max: [14, 1, 14] },
};

export const SPACE: Look = {
  sun: { azimuth: -2.1, elevation: 0.5, color: [1, 0.95, 0.86], intensity: 5 },
  sky: {
    zenith: [0.02, 0.03, 0.07],
    horizon: [0.012, 0.016, 0.04],
    ground: [0.03, 0.04, 0.08],
    intensity: 3,
  },
  exposure: 1.2,
  haze: { start: 12, end: 30 },
  shadowBox: { min: [-1.25, -1.25, -1.25], max: [1.25, 1.25, 1.25] },
};
