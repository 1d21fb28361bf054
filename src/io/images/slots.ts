/** Sorts the images of a texture set by their names. */

/** The words for each slot, the best first. */
const WORDS = {
  height: 'displacement displace disp heightmap height heights vdm elevation dem bump',
  color: 'basecolor basecolour albedo diffuse diff color colour col texture',
  normal: 'normalgl normal normals normalmap nor nrm norm normaldx',
  roughness: 'roughness rough rgh',
  metalness: 'metalness metallic metal',
  occlusion: 'ambientocclusion occlusion ao occ',
  packed: 'arm orm',
  mask: 'mask',
};
const UNUSED = 'preview thumbnail specular spec gloss glossiness emissive emission opacity curvature cavity';
/** These also begin the names of materials, as in "Metal032.png". */
const AMBIGUOUS = ['metal', 'rough', 'arm', 'col', 'nor', 'texture'];

export type Slot = keyof typeof WORDS;
export const slotNames = Object.keys(WORDS) as Slot[];

export const isImage = ({ name }: { name: string }): boolean => /\.(png|jpe?g|webp|tiff?|exr)$/i.test(name);

function wordsOf(name: string): string[] {
  return name
    .replace(/^.*\/|\.\w+$/g, '')
    .replace(/occlusion[_ -]?roughness[_ -]?metallic/i, '_orm')
    .replace(/rough_ao/i, 'preview')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean);
}

export const isDirectX = (name: string): boolean =>
  /\b(dx|normaldx|direct ?x)\b/.test(wordsOf(name).join(' '));

/** The last known word decides, since a set's own name comes first. A lower rank is a better file. */
function roleOf(name: string): { slot?: Slot; rank: number } | undefined {
  const words = wordsOf(name);
  for (const [index, word] of [...words.entries()].reverse()) {
    if (UNUSED.split(' ').includes(word)) return { rank: 0 };
    if (index === 0 && AMBIGUOUS.includes(word) && !name.toLowerCase().startsWith(`${word}.`)) continue;
    // "height_texture.png" is a height map.
    if (word === 'texture' && roleOf(words.slice(0, index).join(' '))) continue;
    for (const slot of slotNames) {
      const rank = WORDS[slot].split(' ').indexOf(word);
      const isLossy = /\.(jpe?g|webp)$/i.test(name);
      if (rank >= 0) return { slot, rank: rank + Number(isDirectX(name)) / 2 + Number(isLossy) / 4 };
    }
  }
  return undefined;
}

/** An image whose name says nothing is the height map, if it is the only such and no other is one. */
export function sortIntoSlots(names: string[]): Partial<Record<Slot, string>> {
  const images = names.map((name) => ({ name, role: roleOf(name) }));
  const slots: Partial<Record<Slot, string>> = {};
  for (const { name, role } of images.toSorted((a, b) => (a.role?.rank ?? 0) - (b.role?.rank ?? 0))) {
    if (role?.slot) slots[role.slot] ??= name;
  }
  const unknown = images.filter(({ role }) => !role);
  if (unknown.length === 1) slots.height ??= unknown[0].name;
  return slots;
}
