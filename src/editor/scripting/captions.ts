/** What the editor says about a script's scene. */

export const OWN_CAPTION =
  'This is your own scene. Switch modes, or compare two, to see what tessellation changes in it.';
export const EMPTY_CAPTION = 'Nothing is tessellated yet. Choose a mesh in the panel, and press Tessellate.';

/** Whether the top of a script is still mostly its example's, so that the example's caption holds. */
export function resembles(source: string, builtIn: string): boolean {
  const lines = builtIn
    .split('\n')
    .filter((line) => line.trim().length > 12)
    .slice(0, 30);
  return 3 * lines.filter((line) => source.includes(line)).length > 2 * lines.length;
}

export interface Findings {
  /** The picked meshes that the scene lacks. */
  missing: Iterable<string>;
  wantsInspector: boolean;
  /** Both the script and the Shader tab have hooks. */
  hooksClash: boolean;
}

const missingNote = (name: string): string =>
  `The scene has no mesh “${name}” yet. If none is to come, press “Stop tessellating ${name}” in the panel.`;
const HAS_INSPECTOR = 'The panel is Babylon’s Inspector already, so debugLayer.show() does nothing.';
const HOOKS_CLASH = 'The Shader tab’s hooks take the place of the script’s.';

export const notesOf = ({ missing, wantsInspector, hooksClash }: Findings): string[] => [
  ...Array.from(missing, missingNote),
  ...(wantsInspector ? [HAS_INSPECTOR] : []),
  ...(hooksClash ? [HOOKS_CLASH] : []),
];
