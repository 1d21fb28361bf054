import { modes, type ModeName } from '../../io/project/modes.ts';
import type { Example } from '../state/example.ts';
import { exampleNamed, examples } from '../state/examples.ts';

/** An example, opened in one mode. */
export interface GalleryEntry {
  example: Example;
  mode: ModeName;
  title: string;
  /** Two sentences on what to look at. */
  description: string;
  /** `node scripts/thumbnails.js` makes it. */
  thumbnail: string;
}

/** The example that shows each technique best. In its own mode, an example has its own description. */
const techniques: Record<ModeName, [example: string, description?: string]> = {
  'normal-map': [
    'cobblestones',
    'Light falls as if there were stones, but the street is flat and none hides another. ' +
      'This is the baseline: press 4 to tessellate the same view.',
  ],
  parallax: [
    'rock',
    'One height lookup shifts the textures, and the rock gains a little depth as you orbit. ' +
      'Towards the outline the guess fails, and the pattern swims.',
  ],
  'steep-parallax': [
    'cobblestones',
    'Each pixel steps down through layers, so stones hide the gaps behind them. ' +
      'Lower Layers to 8 to see the slices that they are made of.',
  ],
  'parallax-occlusion': [
    'cobblestones',
    'Blending the last two layers hides the slices, at no cost in triangles. ' +
      'The skyline stays smooth, and no stone throws a shadow.',
  ],
  'vertex-only': [
    'terrain',
    'Only the input’s own vertices move, so the mountains are as coarse as the grid. ' +
      'Turn on the wireframe, and then press 3 to see what lies between them.',
  ],
  fixed: ['rock'],
  distance: ['terrain'],
  edge: ['cobblestones'],
  adaptive: ['mountains'],
  phong: ['low-poly'],
  pn: [
    'star',
    'Cubic patches round the 20 flat faces of an icosahedron into a ball. ' +
      'Slide Smoothing to 0 to see the input, and press 5 to compare Phong’s quadratics.',
  ],
  subdivision: ['starfish'],
  local: ['snow'],
  poke: ['star'],
};

function entry(
  example: Example,
  mode: ModeName,
  title: string,
  description = example.description,
): GalleryEntry {
  return { example, mode, title, description, thumbnail: `thumbnails/${example.name}-${mode}.jpg` };
}

const byTechnique = Object.entries(techniques).map(([mode, [name, description]]) =>
  entry(exampleNamed(name)!, mode as ModeName, modes[mode as ModeName].label, description),
);
const isBaseline = ({ mode }: GalleryEntry): boolean => modes[mode].density === 'none';
const others = examples
  .filter((example) => !byTechnique.some((shown) => shown.example === example && shown.mode === example.mode))
  .map((example) => entry(example, example.mode, example.title));

/** By heading. Every mode and every example is in it. */
export const gallery: Record<string, GalleryEntry[]> = {
  Tessellation: byTechnique.filter((shown) => !isBaseline(shown)),
  'Shader hooks': others.filter(({ example }) => example.hooks),
  'Without new triangles': byTechnique.filter(isBaseline),
  More: others.filter(({ example }) => !example.hooks),
};

/** The picture of an example in that mode, or else in any. */
export function thumbnailOf(name?: string, mode?: ModeName): string | undefined {
  const entries = [...byTechnique, ...others].filter(({ example }) => example.name === name);
  return (
    entries.find((entry) => entry.mode === mode) ?? entries.find((entry) => entry.mode === entry.example.mode)
  )?.thumbnail;
}
