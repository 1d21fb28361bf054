const paths = new WeakMap<File, string>();

/** Remembers where in a folder or a zip a file was. */
export function withPath(file: File, path: string): File {
  paths.set(file, path);
  return file;
}

export const pathOf = (file: File): string => paths.get(file) ?? file.name;

export const baseName = (path: string): string => path.split(/[/\\]/).at(-1)!;

// macOS stores an accent apart from its letter.
const stepsUp = (path: string): string[] =>
  path
    .normalize()
    .toLowerCase()
    .split(/[/\\]+/)
    .reverse();

/** The file whose path ends most like `reference`, which often names a folder on its author's machine. */
export function findSideFile(reference: string, referrer: File, files: File[]): File | undefined {
  const wanted = [
    ...stepsUp(reference).filter((step) => step !== '.'),
    ...stepsUp(pathOf(referrer)).slice(1),
  ];
  let [best, bestScore] = [undefined as File | undefined, 0];
  for (const file of files) {
    const score = [...stepsUp(pathOf(file)), ''].findIndex((step, i) => step !== wanted[i]);
    if (score > bestScore) [best, bestScore] = [file, score];
  }
  return best;
}
