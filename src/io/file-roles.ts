/** Decides from their names what a set of opened files is for. */

const MODEL = /\.(glb|gltf)$/i;
const IMAGE = /\.(png|jpe?g|webp)$/i;
const HEIGHT = /disp|height|bump/i;
const COLOR = /diff|albedo|colou?r/i;

interface Named {
  name: string;
}

export function findModel<F extends Named>(files: F[]): F | undefined {
  const models = files.filter(({ name }) => MODEL.test(name));
  if (models.length > 1) throw new Error(`Open one model at a time, not ${listNames(models)}.`);
  return models[0];
}

/** A lone image is a height map. Among several, the names must tell. */
export function findMaps<F extends Named>(files: F[]): { height?: F; color?: F } {
  const images = files.filter(({ name }) => IMAGE.test(name));
  if (images.length === 1) return { height: images[0] };
  const height = images.find(({ name }) => HEIGHT.test(name));
  return { height, color: images.find((image) => image !== height && COLOR.test(image.name)) };
}

export function listNames(files: Named[]): string {
  const names = files.slice(0, 4).map(({ name }) => name);
  if (files.length > names.length) names.push(`${files.length - names.length} more`);
  return new Intl.ListFormat('en').format(names);
}
