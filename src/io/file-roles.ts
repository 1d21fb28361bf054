/** Decides from their names what a set of opened files is for. */

/** The richest format first. */
const MODELS = [/\.glb$/i, /\.gltf$/i, /\.obj$/i, /\.ply$/i, /\.stl$/i];
const OTHER_MODEL = /\.(fbx|blend|dae|3ds|3mf|usd[acz]?|ste?p|ige?s|max|c4d|skp)$/i;

/** Files that an operating system leaves in folders. */
const SYSTEM_FILE = /^(\..*|thumbs\.db|desktop\.ini)$/i;

export const IMAGE_FORMATS = 'PNG, JPEG, WebP, TIFF, EXR or TGA';
/** Enough for a whole texture set, and not for a whole disk. */
export const MOST_UNUSED_NAMES = 16;

interface Named {
  name: string;
}

export const isImage = ({ name }: Named): boolean => /\.(png|jpe?g|webp|tiff?|exr|tga)$/i.test(name);

/** The best to open comes first: downloads often hold one model in several formats or levels of detail. */
export function findModels(files: File[]): File[] {
  return MODELS.flatMap((format) =>
    files.filter(({ name }) => format.test(name)).sort((a, b) => b.size - a.size),
  );
}

/** Why the first model that is in a format the editor lacks does not open. */
export function unsupportedModel(files: File[]): string | undefined {
  const other = files.find(({ name }) => OTHER_MODEL.test(name));
  return (
    other && `Cannot open ${other.name}: its format is not supported. Export it as glTF, OBJ, STL or PLY.`
  );
}

/** A warning that names those of the files, which no model took, that are not images either. */
export function unusedFileWarnings(spare: Named[]): string[] {
  const unused = spare.filter((file) => !isImage(file) && !SYSTEM_FILE.test(file.name));
  if (unused.length === 0) return [];
  return [`Nothing was read from ${listNames(unused, MOST_UNUSED_NAMES)}. A map must be ${IMAGE_FORMATS}.`];
}

export function listNames(files: Named[], most = 4): string {
  const names = files.slice(0, most).map(({ name }) => name);
  if (files.length > names.length) names.push(`${files.length - names.length} more`);
  return new Intl.ListFormat('en').format(names);
}
