/** The triangles that bisection starts from: the mesh's patches, or well-shaped pieces of them where they are thin. */
import { distance } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf } from '../mesh/quads.ts';
import { LINK, siteOf, type Links } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import { pokeFactor, type ResolvedSettings } from '../settings/resolve.ts';
import { bisectionOf } from './choice.ts';
import { cutThinPatches } from './cut-thin.ts';
import { demandInputs, demandsOf } from './demands.ts';
import { linkPieces } from './link-pieces.ts';
import { WHOLE_CORNERS } from './tree.ts';

export interface Roots extends Links {
  count: number;
  /** Four words each: the packed weights of its corners, then its patch. */
  pieces: Uint32Array<ArrayBuffer>;
  /**
   * Four words each. The first three are for its edges: the next site in the ring of those that coincide, doubled, plus 1
   * if that one runs the other way. The last is its apex.
   */
  rings: Uint32Array<ArrayBuffer>;
  cornerSourceCount: number;
}

/** The most pieces that cutting adds. With a camera they are drawn from any distance, so they are fewer. */
const [MOST_ADDED, MOST_ADDED_IN_VIEW] = [2 ** 17, 2 ** 12];
/** A mesh is drawn with one density, and may be baked or given to physics with others. */
const KEPT_CUTS = 3;

/** The corner opposite the longest edge at rest. Half a quad is cut at its diagonal, as the other half is. */
function apexOf({ patches, controls }: PreparedMesh, patch: number): number {
  if (isHalf(kindOf(patches, patch))) return 0;
  const lengths = [1, 2, 3].map((k) =>
    distance(controls, patches[4 * patch + (k % 3)], patches[4 * patch + ((k + 1) % 3)]),
  );
  return lengths.indexOf(Math.max(...lengths));
}

function linkRoots(
  pieces: Roots['pieces'],
  { owners, sources }: Links,
  apexAt: (root: number) => number,
): Roots {
  const rings = new Uint32Array(pieces.length);
  const next = owners.map((_, site) => site);
  owners.forEach((link, site) => {
    if (site % SITES_PER_PATCH < 3 || link & LINK.collapsed) return;
    const owner = siteOf(link);
    [next[site], next[owner]] = [next[owner], next[site]];
  });
  let cornerSourceCount = 0;
  for (let root = 0; 4 * root < rings.length; root++) {
    for (let k = 0, site = SITES_PER_PATCH * root + 3; k < 3; k++, site++) {
      rings[4 * root + k] = 2 * next[site] + ((owners[site] ^ owners[next[site]]) & LINK.reversed);
      cornerSourceCount += Number(sources[site - 3] === 2 * (site - 3));
    }
    rings[4 * root + 3] = apexAt(root);
  }
  return { count: pieces.length / 4, pieces, owners, sources, rings, cornerSourceCount };
}

function wholeRoots(mesh: PreparedMesh): Roots {
  const pieces = new Uint32Array(4 * mesh.patchCount).map((_, i) =>
    i % 4 < 3 ? WHOLE_CORNERS[i % 4] : i >> 2,
  );
  return linkRoots(pieces, mesh, (patch) => apexOf(mesh, patch));
}

function cutRoots(mesh: PreparedMesh, settings: ResolvedSettings, room: number): Roots | undefined {
  const demands = demandsOf(mesh, settings);
  const pieces = demands && cutThinPatches(mesh.owners, demands, room, WHOLE_WEIGHT / settings.maxFactor);
  return pieces && linkRoots(pieces, linkPieces(mesh, pieces), () => 0);
}

export interface KeptRoots {
  whole?: Roots;
  cuts: { inputs: unknown[]; roots?: Roots }[];
}

export const keptRoots = new WeakMap<PreparedMesh, KeptRoots>();

/** Nothing without bisection. The roots are within `budget` triangles if the patches are. They are kept with the mesh. */
export function rootsOf(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  budget = settings.maxTriangles,
): Roots | undefined {
  const bisection = bisectionOf(settings, mesh.patchCount);
  if (!bisection) return undefined;
  const kept = keptRoots.get(mesh) ?? keptRoots.set(mesh, { cuts: [] }).get(mesh)!;
  if (bisection.lattice > 1) return (kept.whole ??= wholeRoots(mesh));

  // A power of two, so that a budget that changes in every frame seldom cuts anew. Some is left for bisection.
  const spare = 0.8 * Math.max(budget / pokeFactor(settings) - mesh.patchCount, 0);
  const most = settings.density.mode === 'adaptive' ? MOST_ADDED_IN_VIEW : MOST_ADDED;
  const room = Math.min(2 ** Math.floor(Math.log2(spare)), most);
  const inputs = [room, settings.maxFactor, ...demandInputs(settings)];
  const cut = kept.cuts.find(
    (other) => other.inputs.length === inputs.length && other.inputs.every((input, k) => input === inputs[k]),
  ) ?? { inputs, roots: cutRoots(mesh, settings, room) };
  if (cut !== kept.cuts[0])
    kept.cuts = [cut, ...kept.cuts.filter((other) => other !== cut)].slice(0, KEPT_CUTS);
  return cut.roots ?? (kept.whole ??= wholeRoots(mesh));
}

/** The first root of a patch, or of any later one. */
function firstRootOf({ pieces, count }: Roots, patch: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (pieces[4 * middle + 3] < patch) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The roots of some patches alone. Each site is its own source, and its own owner where that is not among them. */
export function rootsWithin(roots: Roots, patches: number[]): Roots {
  const places = new Map<number, number>();
  for (const patch of patches)
    for (let root = firstRootOf(roots, patch); roots.pieces[4 * root + 3] === patch; root++)
      places.set(root, places.size);
  const members = [...places.keys()];
  const pieces = new Uint32Array(4 * members.length).map(
    (_, i) => roots.pieces[4 * members[i >> 2] + (i % 4)],
  );
  const owners = new Uint32Array(SITES_PER_PATCH * members.length).map((_, site) => {
    const link =
      roots.owners[SITES_PER_PATCH * members[Math.floor(site / SITES_PER_PATCH)] + (site % SITES_PER_PATCH)];
    const root = Math.floor(siteOf(link) / SITES_PER_PATCH);
    const place = places.get(root);
    return place === undefined
      ? site << LINK.flagBits
      : link + ((SITES_PER_PATCH * (place - root)) << LINK.flagBits);
  });
  const sources = owners.map((_, site) => 2 * site);
  return linkRoots(pieces, { owners, sources }, (root) => roots.rings[4 * members[root] + 3]);
}

/** The mesh as the sizes of buffers and the passes count it, where each root is a patch. */
export const countedByRoots = (mesh: PreparedMesh, roots?: Roots): PreparedMesh =>
  roots && roots.count > mesh.patchCount
    ? { ...mesh, patchCount: roots.count, cornerSourceCount: roots.cornerSourceCount }
    : mesh;
