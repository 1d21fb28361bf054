/** What the editor cannot show on WebGL 2, and why. */
import { defaultViewChoices, type EditorDocument } from '../../io/project/document.ts';
import { exampleNamed } from './examples.ts';
import type { Example } from './example.ts';
import { modes, type ModeName } from '../../io/project/modes.ts';

type Choices = Partial<Pick<EditorDocument, 'example' | 'mode' | 'comparedMode'>>;

/** Follows the label of an example or a mode that WebGL 2 cannot show. */
export const NEEDS_WEBGPU = ' (needs WebGPU)';

function exampleObstacle({ title, hooks, script }: Example): string | undefined {
  const feature = hooks
    ? 'its hooks run'
    : script('low').includes('Trail.create') && 'its tracks are pressed';
  return feature ? `${title} needs WebGPU: ${feature} in compute shaders.` : undefined;
}

const modeObstacle = (mode: ModeName): string | undefined =>
  modes[mode].parallax && `${modes[mode].label} needs WebGPU: its shader is WGSL.`;

/** Why a document, or a change to one, cannot be shown. */
export function obstacleIn({ example, mode, comparedMode }: Choices): string | undefined {
  const named = exampleNamed(example);
  return (
    (named && exampleObstacle(named)) ??
    (mode && modeObstacle(mode)) ??
    (comparedMode && modeObstacle(comparedMode))
  );
}

/** Puts the modes that WebGL 2 cannot show back to their defaults. */
export function withoutBlockedModes<Document extends Choices>(document: Document): Document {
  const { mode, comparedMode } = document;
  const result = { ...document };
  if (!mode || modeObstacle(mode)) delete result.mode;
  if (!comparedMode || modeObstacle(comparedMode)) result.comparedMode = defaultViewChoices.comparedMode;
  return result;
}
