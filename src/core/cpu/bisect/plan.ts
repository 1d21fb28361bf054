/** Plans a mesh by bisection: each leaf is a piece, with the same lattice. */
import { bisectionOf } from '../../bisection/choice.ts';
import { rootsWithin, type Roots } from '../../bisection/roots.ts';
import { inPatch, rootTriangle, thicknessOf, WHOLE_CORNERS } from '../../bisection/tree.ts';
import { KIND } from '../../mesh/quads.ts';
import { WHOLE_WEIGHT } from '../../pattern/divisions.ts';
import { ONE, type Cuts } from '../../pattern/factors.ts';
import { pokeFactor } from '../../settings/resolve.ts';
import { isPatchOutside } from '../density.ts';
import type { Job } from '../job.ts';
import { weightsOfPiece } from '../pieces.ts';
import type { Plan } from '../planned.ts';
import { inputOf } from '../requests.ts';
import type { Excerpt } from '../split.ts';
import { Forest, NODE } from './forest.ts';
import { listLeaves } from './leaves.ts';
import { rankerOf } from './measure.ts';
import { search, type Found } from './search.ts';

/** Ranks a node by its root, its packed corners in that root, and its depth. */
export type NodeRanker = (root: number, a: number, b: number, c: number, depth: number) => number;

export function nodeRanker(job: Job, { pieces }: Roots, rankOf: ReturnType<typeof rankerOf>): NodeRanker {
  const leastThickness = Math.floor(WHOLE_WEIGHT / job.settings.maxFactor);
  const triangle = rootTriangle(0);
  return (root, a, b, c, depth) => {
    let corners = 0;
    for (let k = 0; k < 3; k++) {
      const point = inPatch(pieces, root, k === 0 ? a : k === 1 ? b : c);
      triangle[k][0] = point & 0xffff;
      triangle[k][1] = point >>> 16;
      corners |= pieces[4 * root + k];
    }
    // Depth holds a whole patch to `maxFactor`. A piece of one may get there sooner.
    if (corners !== (WHOLE_CORNERS[1] | WHOLE_CORNERS[2]) && thicknessOf(triangle) < leastThickness) return 0;
    return rankOf(pieces[4 * root + 3], triangle, depth);
  };
}

export function planByBisection(job: Job, all: Roots, excerpt?: Excerpt): Plan {
  const { settings, view } = job;
  const bisection = bisectionOf(settings, all.count)!;
  const { lattice, depth } = bisection;
  const perLeaf = lattice * lattice * pokeFactor(settings);
  const patches =
    excerpt && Array.from({ length: excerpt.patches.count }, (_, k) => inputOf(excerpt.patches, k));
  const roots = patches ? rootsWithin(all, patches) : all;
  const room = excerpt ? Infinity : Math.floor(settings.maxTriangles / perLeaf) - all.count;
  const culls = view.planes.some(Boolean);
  const grow = (isHasty: boolean): [Forest, Found] => {
    const forest = new Forest(roots);
    const rankOf = nodeRanker(job, roots, rankerOf(job, bisection, isHasty, excerpt?.matters));
    const rankOfNode = (node: number, at: number): number => {
      const { words } = forest;
      const first = NODE.stride * node;
      return rankOf(words[first + NODE.root], words[first], words[first + 1], words[first + 2], at);
    };
    return [forest, search(forest, depth, rankOfNode, room, excerpt?.level)];
  };
  // Where nothing morphs, how much a node wants to be split only matters once the budget binds.
  const mayHurry = bisection.morphRanks === 1 && !culls && !excerpt;
  let [forest, found] = grow(mayHurry);
  if (mayHurry && found.level > 0) [forest, found] = grow(false);
  const leaves = listLeaves(forest, found, bisection);

  const dropped = new Uint8Array(leaves.count);
  let [culled, drawn] = [0, 0];
  for (let leaf = 0; leaf < leaves.count; leaf++) {
    const patch = inputOf(leaves, leaf);
    const isOutside = culls && isPatchOutside(job, patch, weightsOfPiece(leaves.pieces, leaf));
    culled += Number(isOutside);
    if ((isOutside && settings.cull === 'drop') || excerpt?.drawn.includes(patch) === false)
      dropped[leaf] = 1;
    else drawn++;
  }
  const emits = new Uint8Array(leaves.sources.length);
  for (let site = 0; site < emits.length; site++) emits[site] = leaves.sources[site] === 2 * site ? 1 : 0;
  const cuts = new Array(4).fill({ factor: lattice * ONE, segments: lattice }) as Cuts;
  return {
    patches: leaves,
    bisected: { ...bisection, leaves },
    cuts: () => cuts,
    kinds: new Uint8Array(leaves.count).fill(KIND.lattice),
    dropped,
    emits,
    culled,
    triangles: drawn * lattice * lattice,
    level: found.level,
    demand: found.demand * perLeaf,
    exhausted: found.level > 0,
  };
}
