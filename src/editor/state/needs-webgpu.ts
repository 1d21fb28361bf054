/** What the editor cannot show on WebGL 2, and why. */
import { defaultViewChoices } from './document.ts';
import { exampleNamed, type Example } from './examples.ts';
import { modes, type ModeName } from './modes.ts';
import type { StoredDocument } from '../project/format.ts';

export const MARK = ' (needs WebGPU)';

function exampleObstacle({ title, hooks, script }: Example): string | undefined {
  const feature = hooks ? 'its hooks run' : script.includes('Trail.create') && 'its tracks are pressed';
  return feature ? `${title} needs WebGPU: ${feature} in compute shaders.` : undefined;
}

const modeObstacle = (mode: ModeName): string | undefined =>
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

/** Those modes go back to their defaults. */
export function withoutBlockedModes({ mode, comparedMode, ...rest }: StoredDocument): StoredDocument {
  return {
    ...rest,
    ...(mode && !modeObstacle(mode) && { mode }),
    comparedMode:
      comparedMode && !modeObstacle(comparedMode) ? comparedMode : defaultViewChoices.comparedMode,
  };
}
