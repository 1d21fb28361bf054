/** Decides from their names what a set of opened files is for. */

/** The richest format first. */
const MODELS = [/\.glb$/i, /\.gltf$/i, /\.obj$/i, /\.ply$/i, /\.stl$/i];
const OTHER_MODEL = /\.(fbx|blend|dae|3ds|3mf|usd[acz]?|ste?p|ige?s|max|c4d|skp)$/i;

interface Named {
  name: string;
}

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

export function listNames(files: Named[]): string {
  const names = files.slice(0, 4).map(({ name }) => name);
  if (files.length > names.length) names.push(`${files.length - names.length} more`);
  return new Intl.ListFormat('en').format(names);
}
