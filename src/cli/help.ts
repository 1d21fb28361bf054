import { MODEL_FORMATS } from '../io/file-roles.ts';
import { placeholderOf, sections, type Flag } from './flag-table.ts';

const [INDENT, WIDTH] = [28, 100];

function describe([name, flag]: [string, Flag]): string {
  const usage = `  ${flag.short ? `-${flag.short}, ` : ''}--${name} ${placeholderOf(flag) ?? ''}`.trimEnd();
  const text = flag.otherwise === undefined ? flag.help : `${flag.help} Default: ${flag.otherwise}.`;
  const margin = `\n${' '.repeat(INDENT)}`;
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - INDENT - 1}}(?= |$)`, 'g'))!;
  return (usage.length < INDENT - 1 ? usage.padEnd(INDENT) : usage + margin) + lines.join(margin);
}

export const help = (): string =>
  [
    'Usage: babylon-tessellation bake MODEL... -o FILE|FOLDER [options]',
    `Tessellates and displaces models, with no GPU. Lengths are in the model's own unit.
A MODEL is ${MODEL_FORMATS}, a zip of one, an elevation file, or a project of the editor.`,
    ...Object.entries(sections).map(([title, flags]) =>
      [`${title}:`, ...Object.entries<Flag>(flags).map(describe)].join('\n'),
    ),
    `Example:
  babylon-tessellation bake knob.stl -o knurled.stl --height knurl.png --scale 0.5 --tile-size 10`,
  ].join('\n\n');
