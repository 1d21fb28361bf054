import type { Smoothing } from '../core/types.ts';

export type DensityName = 'none' | 'fixed' | 'distance' | 'edge';

export interface Mode {
  label: string;
  /** Modes with the same density share its settings, so that they differ only in what they add. */
  density: DensityName;
  smoothing?: Smoothing['method'];
  displaces: boolean;
}

const table = {
  'normal-map': { label: 'Normal map only', density: 'none', displaces: false },
  fixed: { label: 'Fixed', density: 'fixed', displaces: true },
  distance: { label: 'Distance', density: 'distance', displaces: true },
  edge: { label: 'Edge length', density: 'edge', displaces: true },
  phong: { label: 'Phong', density: 'edge', smoothing: 'phong', displaces: true },
} satisfies Record<string, Mode>;

/** The value of `?mode=` in the URL. */
export type ModeName = keyof typeof table;

/** In the order of the panel and of the number keys. */
export const modes: Record<ModeName, Mode> = table;
export const modeNames = Object.keys(modes) as ModeName[];
