const paths = new WeakMap<File, string>();

/** Remembers where in a folder or a zip a file was. */
export function withPath(file: File, path: string): File {
  paths.set(file, path);
  return file;
}

export const pathOf = (file: File): string => paths.get(file) ?? file.name;

/** A file that the user chose can no longer be read once it changes on disk. This copy can. */
export async function keptCopy(file: File): Promise<File> {
  const { name, type, lastModified } = file;
  return withPath(new File([await file.arrayBuffer()], name, { type, lastModified }), pathOf(file));
}

export const baseName = (path: string): string => path.split(/[/\\]/).at(-1)!;

// macOS stores an accent apart from its letter.
const stepsUp = (path: string): string[] =>
  path
    .normalize()
    .toLowerCase()
    .split(/[/\\]+/)
    .reverse();

/** Windows writes MTLs and zips in code pages, whose accents arrive as U+FFFD. That stands for any accent. */
function isSameStep(a: string, b = ''): boolean {
  const unaccented = (step: string): string => step.replace(/\P{ASCII}+/gu, '?');
  return a === b || ((a + b).includes('\uFFFD') && unaccented(a) === unaccented(b));
}

/** The file whose path ends most like `reference`, which often names a folder on its author's machine. */
export function findSideFile(reference: string, referrer: File, files: File[]): File | undefined {
  const wanted = [
    ...stepsUp(reference).filter((step) => step !== '.'),
    ...stepsUp(pathOf(referrer)).slice(1),
  ];
  let [best, bestScore] = [undefined as File | undefined, 0];
  for (const file of files) {
    const steps = stepsUp(pathOf(file));
    let score = 0;
    while (score < steps.length && isSameStep(steps[score], wanted[score])) score++;
    if (score > bestScore) [best, bestScore] = [file, score];
  }
  return best;
}
