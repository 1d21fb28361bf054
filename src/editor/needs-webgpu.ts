/** What the editor cannot show on WebGL 2, and why. */
import { exampleNamed, examples, type Example } from './examples/index.ts';
import { modes, type ModeName } from './modes.ts';
import type { StoredDocument } from './project/format.ts';

export const MARK = ' (needs WebGPU)';

export function exampleObstacle({ title, hooks, script }: Example): string | undefined {
  const feature = hooks ? 'its hooks run' : script.includes('Trail.create') && 'its tracks are pressed';
  return feature ? `${title} needs WebGPU: ${feature} in compute shaders.` : undefined;
}

export const modeObstacle = (mode: ModeName): string | undefined =>
  modes[mode].parallax && `${modes[mode].label} needs WebGPU: its shader is WGSL.`;

/** Why a document, or a change to one, cannot be shown. */
export function obstacleIn({ example, mode, comparedMode }: StoredDocument): string | undefined {
  const named = exampleNamed(example);
  return (
    (named && exampleObstacle(named)) ??
    (mode && modeObstacle(mode)) ??
    (comparedMode && modeObstacle(comparedMode))
  );
}

/** The nearest document that can. */
export function withoutObstacles(stored: StoredDocument): StoredDocument {
  if (obstacleIn({ example: stored.example })) return { example: examples[0].name };
  const isBlocked = (key: string): boolean =>
    (key === 'mode' || key === 'comparedMode') && obstacleIn({ [key]: stored[key] }) !== undefined;
  return Object.fromEntries(Object.entries(stored).filter(([key]) => !isBlocked(key)));
}
