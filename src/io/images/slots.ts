/** Sorts the images of a texture set into a material's slots, by their names and what they show. */
import type { Channel } from './pixels.ts';

/** The words for each slot, the best first. */
const WORDS = {
  height: 'displacement displace disp displ dsp heightmap height heights vdm elevation dem dtm dsm bump',
  color: 'basecolor basecolour basemap albedo alb diffuse diff dif color colour col texture',
  normal: 'normalgl normal normals normalmap nor nrm nrml nml norm normaldx',
  roughness: 'roughness rough rgh glossiness gloss smoothness',
  metalness: 'metalness metallic metal',
  occlusion: 'ambientocclusion occlusion ao occ',
  packed: 'arm orm',
  mask: 'mask',
};

export type Slot = keyof typeof WORDS;
export const slotNames = Object.keys(WORDS) as Slot[];

/** Where in an image a slot's values are. */
export interface ChannelSource {
  channel: Channel;
  /** Gloss and smoothness are roughness taken from 1. */
  inverted?: boolean;
}

const [red, green, blue] = (['red', 'green', 'blue'] as const).map((channel) => ({ channel }));
const smoothness: ChannelSource = { channel: 'alpha', inverted: true };
const gloss = { roughness: { ...red, inverted: true } };
const orm = { occlusion: red, roughness: green, metalness: blue };

/** The images whose channels do not simply hold what their slot wants, by the word that names them. */
const LAYOUTS = new Map<string, Partial<Record<Slot, ChannelSource>>>(
  Object.entries({
    orm,
    arm: orm,
    rma: { roughness: red, metalness: green, occlusion: blue },
    mra: { metalness: red, roughness: green, occlusion: blue },
    // Quixel
    ord: { occlusion: red, roughness: green, height: blue },
    // glTF, where red is undefined
    metallicroughness: { roughness: green, metalness: blue },
    // Unity's HDRP, and its other pipelines
    maskmap: { metalness: red, occlusion: green, roughness: smoothness },
    metallicsmoothness: { metalness: red, roughness: smoothness },
    glossiness: gloss,
    gloss,
    smoothness: gloss,
  }),
);

/** Phrases that mean other than their last word, and the one word that stands for each. */
const PHRASES: [RegExp, string][] = [
  [/\b(occlusion|ao) ?rough(ness)? ?metal(lic|ness)?\b/, 'orm'],
  [/\b(metal(lic|ness) rough(ness)?|metalrough(ness)?)\b/, 'metallicroughness'],
  [/\bmetal(lic|ness) (smoothness|gloss)\b/, 'metallicsmoothness'],
  [/\bmask map\b/, 'maskmap'],
  [/\bbase map\b/, 'basemap'],
  [/\b(rma|mra)o\b/, '$1'],
  [/\bor ?dp\b/, 'ord'],
  [/\balbedo transparency\b/, 'albedo'],
  [/\b(rough ao|bent normals?|normal (object|world|os|ws))\b/, 'unused'],
  [
    /\b(specular|spec|emissive|emission|sheen|subsurface|scattering) (colou?r|smoothness|gloss(iness)?)\b/,
    'other',
  ],
  [/\b(opacity|alpha|id) mask\b/, 'unused'],
];

/** Images that no slot takes. */
const OTHERS = (
  'unused preview thumbnail thumb specular spec refl reflection emissive emission opacity alphamasked ' +
  'curvature cavity translucency transmission sss fuzz idmap'
).split(' ');
/** These are also in the names of materials, as in "Metal032.png". */
const AMBIGUOUS = 'metal rough arm col nor texture alb ord gloss'.split(' ');
/** Unreal's suffixes. The other letters, such as M for metal or mask, could mean several things. */
const LETTERS = new Map(
  Object.entries({ d: 'diffuse', b: 'basecolor', bc: 'basecolor', n: 'normal', h: 'height', r: 'roughness' }),
);
/** Poliigon ends every name with the set's workflow: "Rock_COL_2K_METALNESS". */
const WORKFLOW = /(?<=[a-zA-Z\d][_-][A-Z]{2,}\d*[_-](?:\d+K|HIRES))[_-](METALNESS|SPECULAR)$/;
/** In lower case, only a map's own word tells that ending from Quixel's "rock_2k_metalness". */
const LOWER_WORKFLOW =
  /(?<=[_-](?:col|var\d|nrm|disp|bump|ao|gloss|refl|roughness)\d*[_-]\d+k)[_-](metalness|specular)$/;

/** What an image shows, where that is known. */
export type Appearance = 'grey' | 'normals' | 'color';

export interface NamedImage {
  name: string;
  appearance?: Appearance;
}

interface Role {
  /** Empty if the name tells that no slot takes the image. */
  slots: Slot[];
  /** The lowest wins a slot. */
  rank: number;
  /** The word that decided, and the set's name before it. */
  word: string;
  stem: string[];
}

/** Without the folder, the extension, the number of a copy, and sizes such as "2K", "16bit" or "LOD0". */
function wordsOf(name: string): string[] {
  const spaced = name
    .replace(/^.*[/\\]|\.\w+( \(\d+\))?$/g, '')
    .replace(WORKFLOW, '')
    .replace(LOWER_WORKFLOW, '')
    // Unlike "metal_rough", this is one word.
    .replace(/metalRough/i, '_metalrough')
    .replace(/\d+ ?(k|bits?)(?!\p{L})|lod\d+/giu, ' ')
    .replace(/(\p{Ll})(?=\p{Lu})|(\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, '$1$2 ')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}]+/gu, ' ')
    .trim();
  return PHRASES.reduce((text, [phrase, word]) => text.replace(phrase, word), spaced)
    .split(' ')
    .filter(Boolean);
}

const isUnreal = (name: string): boolean => /(^|[/\\])T_/.test(name);
const isOpenGl = (name: string): boolean => /\b(o?gl|normalgl|opengl)\b/.test(wordsOf(name).join(' '));
const startsWith = (words: string[], stem: string[]): boolean => stem.every((word, i) => words[i] === word);

/** Whether a normal map's green points down, as it does in all of Unreal's. */
export function isDirectX(name: string): boolean {
  return /\b(dx|normaldx|direct ?x)\b/.test(wordsOf(name).join(' ')) || (isUnreal(name) && !isOpenGl(name));
}

function meaningOf(word: string): Pick<Role, 'slots' | 'rank'> | undefined {
  for (const slot of slotNames) {
    const rank = WORDS[slot].split(' ').indexOf(word);
    if (rank >= 0) return { slots: [slot], rank };
  }
  // A map of its own is better than a channel of another.
  if (LAYOUTS.has(word)) return { slots: Object.keys(LAYOUTS.get(word)!) as Slot[], rank: 100 };
  return OTHERS.includes(word) ? { slots: [], rank: 0 } : undefined;
}

/** The last known word decides, since a set's own name comes first. */
function roleOfWords(words: string[], name: string): Role | undefined {
  for (const [index, word] of [...words.entries()].reverse()) {
    if (index === 0 && AMBIGUOUS.includes(word) && !name.toLowerCase().startsWith(`${word}.`)) continue;
    const stem = words.slice(0, index);
    // "height_texture.png" is a height map.
    if (word === 'texture' && roleOfWords(stem, '')) continue;
    const meaning = meaningOf(word);
    if (meaning) return { ...meaning, word, stem };
  }
  return undefined;
}

/** How many of a set's names, and of the stems of their roles, begin with each run of words. */
type SetNames = Record<'names' | 'stems', Map<string, number>>;

function countBeginnings(lists: string[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const beginning of lists.flatMap((words) => words.map((_, i) => words.slice(0, i + 1).join())))
    counts.set(beginning, (counts.get(beginning) ?? 0) + 1);
  return counts;
}

/** A last letter counts in Unreal's names, or if the picture or the set agrees. It may only number a tile. */
function roleOfLetter({ name, appearance }: NamedImage, set: SetNames): Role | undefined {
  const words = wordsOf(name);
  const [stem, letter] = [words.slice(0, -1), words.at(-1) ?? ''];
  const word = LETTERS.get(letter);
  if (stem.length === 0 || !/[_. -][a-z]{1,2}([_. -](\d+k?|lod\d))*\.\w+$/i.test(name)) return undefined;
  // In "T_Rock_Normal_B.png", it numbers a variant.
  if (meaningOf(stem.at(-1)!) && ![...AMBIGUOUS, 'mask'].includes(stem.at(-1)!)) return undefined;
  if (!word)
    return isUnreal(name) && letter.length === 1 ? { slots: [], rank: 0, word: letter, stem } : undefined;
  const isInSet = (set.names.get(stem.join()) ?? 0) > 1;
  // Elsewhere, D is also displacement and B is also bump.
  const agrees = { n: appearance !== 'grey', d: appearance !== 'grey', b: false }[letter] ?? true;
  const counts = isUnreal(name) || (isInSet && agrees) || (letter === 'n' && appearance === 'normals');
  return counts ? { ...meaningOf(word)!, word, stem } : undefined;
}

function roleOf(image: NamedImage, set: SetNames): Role | undefined {
  const words = wordsOf(image.name);
  const role = roleOfLetter(image, set) ?? roleOfWords(words, image.name);
  if (!role) return undefined;
  // In "Rusty_Metal.png" beside "Rusty_Metal_Color.png", metal is the set's name.
  if (AMBIGUOUS.includes(role.word) && set.stems.has([...role.stem, role.word].join())) return undefined;
  // A packed map has colour, so this is the roughness of something metallic.
  if (role.word === 'metallicroughness' && image.appearance === 'grey')
    return { ...role, slots: ['roughness'], rank: 0 };
  // Unity and many older programs call a normal map a bump map.
  if (role.word === 'bump' && image.appearance === 'normals') return { ...role, slots: ['normal'], rank: 50 };

  const convention = isOpenGl(image.name) ? 0 : isDirectX(image.name) ? 0.25 : 0.5;
  const isLossy = /\.(jpe?g|webp)$/i.test(image.name);
  // Poliigon has DISP16 beside DISP.
  const isDeep = /[a-z]16[_.-]|16.?bit/i.test(image.name);
  // The shorter of "Rock_Normal" and "Rock_DetailNormal" is the main map.
  const penalty = convention + Number(isLossy) / 8 - Number(isDeep) / 16 + role.stem.length / 1000;
  return { ...role, rank: role.rank + penalty };
}

/** Which channel of a file a slot reads. */
export function channelSource(slot: Slot, name: string): ChannelSource {
  const layout = LAYOUTS.get(roleOfWords(wordsOf(name), name)?.word ?? '');
  return layout?.[slot] ?? red;
}

/** An image whose name says nothing is the height map if it is the only such, and nothing speaks against it. */
function unnamedHeights(images: (NamedImage & { role?: Role })[]): string | undefined {
  const [image, another] = images.filter(({ role }) => !role);
  if (!image || another || image.appearance === 'normals') return undefined;
  if (images.length === 1) return image.name;
  const words = wordsOf(image.name);
  const hasUnknownSuffix = images.some(
    ({ role }) => role?.stem.length && role.stem.length < words.length && startsWith(words, role.stem),
  );
  return hasUnknownSuffix || image.appearance === 'color' ? undefined : image.name;
}

/** An image with packed channels may fill several slots. A doubtful one fills none. */
export function sortIntoSlots(set: NamedImage[]): Partial<Record<Slot, string>> {
  const words = set.map(({ name }) => wordsOf(name));
  const stems = words.map((name) => roleOfWords(name, '')?.stem ?? []);
  const setNames = { names: countBeginnings(words), stems: countBeginnings(stems) };
  const images = set.map((image) => ({ ...image, role: roleOf(image, setNames) }));
  const slots: Partial<Record<Slot, string>> = {};
  for (const { name, role } of images.toSorted((a, b) => (a.role?.rank ?? 0) - (b.role?.rank ?? 0))) {
    for (const slot of role?.slots ?? []) slots[slot] ??= name;
  }
  const height = slots.height ?? unnamedHeights(images);
  return height ? { ...slots, height } : slots;
}
