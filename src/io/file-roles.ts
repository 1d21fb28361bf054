/** Decides from their names what a set of opened files is for. */

/** The formats that open, with their extensions. Messages and the editor's file chooser follow from these two tables. */
const modelFormats = { glTF: 'gltf', GLB: 'glb', OBJ: 'obj', STL: 'stl', PLY: 'ply', '3MF': '3mf' } as const;
const imageFormats = { PNG: 'png', JPEG: 'jpg jpeg', WebP: 'webp', TIFF: 'tif tiff', EXR: 'exr', TGA: 'tga' };

/** Each has a parser in read/mesh-file.ts. */
export type MeshExtension = Exclude<(typeof modelFormats)[keyof typeof modelFormats], 'gltf' | 'glb'>;

/** Those that hold the most come first, and any that is not named here comes last. */
const modelExtensions = [...new Set(['glb', 'gltf', 'obj', 'ply', '3mf', ...Object.values(modelFormats)])];
/** Grids of heights with no header, which only their names tell from any other file. */
const headerless = 'hgt r16 raw';
const imageExtensions = [...Object.values(imageFormats), headerless].flatMap((names) => names.split(' '));
/** With those of side files and archives. */
export const EXTENSIONS = [...modelExtensions, 'bin', 'mtl', 'zip', ...imageExtensions];

const either = (names: string[]): string => `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;
export const MODEL_FORMATS = Object.keys(modelFormats).join(', ');
export const IMAGE_FORMATS = either(Object.keys(imageFormats));

const OTHER_MODEL = /\.(fbx|blend|dae|3ds|usd[acz]?|ste?p|ige?s|max|c4d|skp)$/i;

/** Files that an operating system leaves in folders. */
const SYSTEM_FILE = /^(\..*|thumbs\.db|desktop\.ini)$/i;

/** Enough for a whole texture set, and not for a whole disk. */
export const MOST_UNUSED_NAMES = 16;

interface Named {
  name: string;
}

export const extensionOf = ({ name }: Named): string => /\.([^.]*)$/.exec(name)?.[1].toLowerCase() ?? '';

export const isImage = (file: Named): boolean => imageExtensions.includes(extensionOf(file));

/** An image that only images/decode.ts reads, and a browser does not. */
export const needsDecoder = (file: Named): boolean =>
  isImage(file) && !['png', 'jpg', 'jpeg', 'webp'].includes(extensionOf(file));

/** The best to open comes first: downloads often hold one model in several formats or levels of detail. */
export function findModels(files: File[]): File[] {
  return modelExtensions.flatMap((extension) =>
    files.filter((file) => extensionOf(file) === extension).sort((a, b) => b.size - a.size),
  );
}

/** Why the first model that is in a format the editor lacks does not open. */
export function unsupportedModel(files: File[]): string | undefined {
  const other = files.find(
    (file) => OTHER_MODEL.test(file.name) && !modelExtensions.includes(extensionOf(file)),
  );
  const formats = either(Object.keys(modelFormats).filter((name) => name !== 'GLB'));
  return other && `Cannot open ${other.name}: its format is not supported. Export it as ${formats}.`;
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
