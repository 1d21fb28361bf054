/** The WGSL of bisection, which most pages never run, and so download only when they split a patch. */
import { modules } from '../../shaders/modules.ts';
import clear from './clear.wgsl';
import close from './close.wgsl';
import countLeaves from './count-leaves.wgsl';
import cullLeaves from './cull-leaves.wgsl';
import leaves from './leaves.wgsl';
import levels from './levels.wgsl';
import morphVertices from './morph-vertices.wgsl';
import nodeRank from './node-rank.wgsl';
import nodes from './nodes.wgsl';
import search from './search.wgsl';

export function addBisection(): void {
  Object.assign(modules, {
    'clear-nodes': clear,
    close,
    'count-leaves': countLeaves,
    'cull-leaves': cullLeaves,
    leaves,
    levels,
    'morph-vertices': morphVertices,
    'node-rank': nodeRank,
    nodes,
    search,
  });
}
