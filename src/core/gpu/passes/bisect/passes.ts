/** The passes that take the place of `factors` under bisection. */
import { nodeSlots, siteLanesOf } from '../../node-table.ts';
import type { Pass } from '../pass.ts';

const searching = { name: 'search', hooked: true, eachDepth: true };
const rows: Pass[] = [
  {
    name: 'clear-nodes',
    threads: (work) => Math.max(nodeSlots(work.inputPatches, work.patches), 2 * work.patches),
  },
  {
    ...searching,
    when: (_, { lattice }) => lattice === 1,
    threads: (work) => Math.min(work.patches, work.width),
  },
  {
    ...searching,
    enable: 'BY_FACTORS',
    when: (_, { lattice }) => lattice > 1,
    threads: (work) => Math.min(work.patches, work.width),
  },
  {
    name: 'enter',
    module: 'close',
    enable: 'ENTERS',
    threads: (work) => Math.min(2 * work.patches, work.width),
  },
  { name: 'close', threads: (work) => Math.min(2 * work.patches, work.width) },
  {
    name: 'count-leaves',
    threads: (work) => Math.min(nodeSlots(work.inputPatches, work.patches), work.width),
  },
  {
    name: 'leaves',
    threads: (work) => work.patches * siteLanesOf(work.patches, work.lattice),
  },
  { name: 'cull-leaves', threads: (work) => work.patches },
];

export const bisectionPasses = rows.map((pass): Pass => ({
  when: (_, { lattice }) => lattice > 0,
  lazy: true,
  ...pass,
}));
