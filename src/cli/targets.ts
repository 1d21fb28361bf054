/** Decides where each result goes, before any work is done. */
import { statSync, type BigIntStats } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { extensionOf } from '../io/file-roles.ts';
import { formats, type Format } from '../io/write/formats.ts';

export interface Target {
  input: string;
  output: string;
  format: Format;
}

const FORMATS = Object.keys(formats).join(', ');
const formatOf = (path: string): Format | undefined =>
  (Object.keys(formats) as Format[]).find((format) => format === extensionOf({ name: path }));

function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    // Reading or writing it will say what is wrong.
    return undefined;
  }
}

/** The same for all paths of one file: through links, and in another case where the disk ignores that. */
function identityOf(path: string): string {
  const stats = statsOf(path);
  return stats?.ino ? `${stats.dev}:${stats.ino}` : resolve(path);
}

function inFolder(input: string, folder: string, chosen?: Format): Target {
  const format = chosen ?? formatOf(input) ?? 'glb';
  return { input, output: join(folder, `${parse(input).name}.${format}`), format };
}

function asFile([input, ...others]: string[], output: string, chosen?: Format): Target {
  const format = formatOf(output);
  const refuse = (cause: string): never => {
    throw new Error(`Cannot write ${output}: ${cause}`);
  };
  if (!format) return refuse(`its extension is not one of ${FORMATS}. For a folder, end it with a slash.`);
  if (others.length > 0) refuse(`there are ${others.length + 1} models. Give -o a folder.`);
  if (chosen && chosen !== format)
    refuse(`--format says ${chosen}. Leave that out, as the extension decides.`);
  return { input, output, format };
}

/** `maps` are the other files that are read. */
export function targetsFor(inputs: string[], maps: string[], output: string, format?: Format): Target[] {
  const isFolder = /[/\\]$/.test(output) || (statsOf(output)?.isDirectory() ?? parse(output).ext === '');
  const targets = isFolder
    ? inputs.map((input) => inFolder(input, output, format))
    : [asFile(inputs, output, format)];

  const read = new Set([...inputs, ...maps].map(identityOf));
  const written = new Map<string, string>();
  for (const { input, output } of targets) {
    if (read.has(identityOf(output)))
      throw new Error(`Cannot write ${output}: it is an input. Choose another name or folder.`);
    const stats = statsOf(output);
    if (stats && !stats.isFile()) throw new Error(`Cannot write ${output}: it is not a plain file.`);
    // Windows and macOS take names that differ only in case for one.
    const rival = written.get(output.toLowerCase());
    if (rival) throw new Error(`Cannot write ${output}: both ${rival} and ${input} would go there.`);
    written.set(output.toLowerCase(), input);
  }
  return targets;
}
