/** Threads find the splits of their roots. These are matched up here, and then the threads make the leaves. */
import { transfer } from 'comlink';
import { levelWithin, RANK_LEVELS } from '../../core/bisection/ranks.ts';
import type { Roots } from '../../core/bisection/roots.ts';
import { finishVertices } from '../../core/cpu/emit-vertices.ts';
import { createVertices } from '../../core/cpu/vertex-writer.ts';
import { pokeFactor } from '../../core/settings/resolve.ts';
import type { Result } from '../../core/types.ts';
import { Borders } from './borders.ts';
import { countLeaves } from './leaves.ts';
import { SplitTable } from './split-table.ts';
import { placeVertices, type PlannedMesh } from './planned-mesh.ts';
import type { Pool } from './pool.ts';
import { estimateSplits, Splits, type Search } from './splits.ts';
import type { Tasks } from './tasks.ts';

/** The part of the time that finding the splits takes. */
const SEARCH_TIME = 0.7;
/** The levels by which a wrong guess is corrected. */
const LEVEL_STEP = 3;

interface Work {
  pool: Pool;
  roots: Roots;
  ranges: number[][];
  onProgress: (share: number) => void;
}

const sum = (values: Iterable<number>): number => [...values].reduce((all, value) => all + value, 0);

/** Each share's splits, with all that they force. Nothing where they are too many. */
async function searchAll(
  { pool, roots, ranges, onProgress }: Work,
  search: Search,
): Promise<SplitTable[] | undefined> {
  const tables: SplitTable[] = [];
  let left = search.most;
  await pool.each(
    ranges.length,
    async (hands, share) => {
      if (left < 0) return;
      tables[share] = SplitTable.from(await hands.splits(ranges[share], { ...search, most: left }));
      left -= tables[share].size;
    },
    (done) => onProgress(SEARCH_TIME * done),
  );
  if (left < 0) return undefined;
  const shareOf = new Uint32Array(roots.count);
  ranges.forEach(([from, to], share) => shareOf.fill(share, from, to));
  const splits = new Splits(roots, (root) => tables[shareOf[root]]);
  for (const table of tables) {
    const outgoing = table.outgoing.splice(0);
    for (let at = 0; at < outgoing.length; at += 3)
      splits.add(outgoing[at], outgoing[at + 1], outgoing[at + 2]);
  }
  return tables;
}

/** Finds the first level at which at most `room` nodes are split, starting from an estimate of the nodes at each. */
async function searchWithin(
  work: Work,
  room: number,
  estimate: Float64Array,
): Promise<{ tables: SplitTable[]; level: number }> {
  const guess = Math.max(levelWithin(estimate, room) - 1, 0);
  // A split is one node or two, so more splits than `room` cannot fit.
  const expected = Math.max(Math.min(sum(estimate), room), 0) / 2 / work.ranges.length;
  let search = { expected, level: guess, isHasty: sum(estimate) < 0.8 * room, most: Math.max(room, 0) };
  for (let least = 0; ;) {
    const tables = await searchAll(work, search);
    const counts = new Uint32Array(RANK_LEVELS);
    for (const { nodes } of tables ?? []) nodes.forEach((count, last) => (counts[last] += count));
    const fitting = levelWithin(counts, room);
    if (!tables || (search.isHasty && fitting > 0)) {
      least = search.level + 1;
      search = { ...search, level: tables ? least : search.level + LEVEL_STEP, isHasty: false };
    } else if (fitting > search.level || search.level === least)
      return { tables, level: Math.max(fitting, least) };
    else search = { ...search, level: Math.max(search.level - LEVEL_STEP, least) };
  }
}

async function gatherLeaves(
  { job }: Tasks,
  { pool, roots, ranges, onProgress }: Work,
  tables: SplitTable[],
  level: number,
): Promise<Result> {
  const shares = ranges.map((range, share) => countLeaves(roots, range, tables[share], level));
  const [firstVertices, firstSlots] = [[0], [0]];
  for (const { vertices, triangles } of shares) {
    firstVertices.push(firstVertices.at(-1)! + vertices);
    firstSlots.push(firstSlots.at(-1)! + 3 * triangles);
  }
  const vertices = createVertices(job, firstVertices.at(-1)!);
  const indices = new Int32Array(firstSlots.at(-1)!);
  const groupSizes: number[] = [];
  const borrowed: Int32Array[] = [];
  const borders = new Borders(roots);
  await pool.each(
    shares.length,
    async (hands, share) => {
      const [table, first] = [tables[share], firstVertices[share]];
      delete tables[share];
      const leaves = await hands.leaves(transfer(table, [table.words.buffer]), shares[share]);
      placeVertices(vertices, leaves.vertices, first);
      indices.set(leaves.indices, firstSlots[share]);
      leaves.groupSizes.forEach((size, group) => (groupSizes[group] = (groupSizes[group] ?? 0) + size));
      borrowed[share] = leaves.borrowed;
      borders.add(ranges[share], leaves.onBorders, first);
    },
    (done) => onProgress(SEARCH_TIME + (1 - SEARCH_TIME) * done),
  );

  borrowed.forEach((list, share) => {
    for (let at = 0; at < list.length; at += 2) list[at] = borders.vertexAt(list[at], list[at + 1]);
    for (
      let slot = firstSlots[share], end = firstSlots[share + 1], first = firstVertices[share];
      slot < end;
      slot++
    )
      indices[slot] = indices[slot] < 0 ? list[~indices[slot]] : first + indices[slot];
  });
  finishVertices(job, borders.seams, vertices);
  return { ...vertices, groupSizes, indices: new Uint32Array(indices.buffer) };
}

export function planByBisection(tasks: Tasks, roots: Roots): PlannedMesh {
  const { settings } = tasks.job;
  const room = Math.floor(settings.maxTriangles / pokeFactor(settings)) - roots.count;
  const estimate = estimateSplits(roots, tasks.maxDepth, tasks.ranker(false));
  return {
    demand: roots.count + sum(estimate),
    async make(pool, onProgress) {
      const ranges = await pool.share(tasks, roots.count, roots.count + Math.min(sum(estimate), room));
      const work = { pool, roots, ranges, onProgress };
      const { tables, level } = await searchWithin(work, room, estimate);
      return { result: await gatherLeaves(tasks, work, tables, level), level };
    },
  };
}
