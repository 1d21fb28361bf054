/** The WGSL that splits patches, by bisection or by factors. */
import { modules } from '../shaders/modules.ts';
import { addPieces } from './piece-sources.ts';
import countChildren from './split/count-children.wgsl';
import divide from './split/divide.wgsl';
import scanChildren from './split/scan-children.wgsl';
import clear from './bisect/clear.wgsl';
import close from './bisect/close.wgsl';
import countLeaves from './bisect/count-leaves.wgsl';
import cullLeaves from './bisect/cull-leaves.wgsl';
import leaves from './bisect/leaves.wgsl';
import levels from './bisect/levels.wgsl';
import morphVertices from './bisect/morph-vertices.wgsl';
import nodeRank from './bisect/node-rank.wgsl';
import nodes from './bisect/nodes.wgsl';
import search from './bisect/search.wgsl';

export function addSplitting(): void {
  addPieces();
  Object.assign(modules, {
    'clear-nodes': clear,
    close,
    'count-children': countChildren,
    'count-leaves': countLeaves,
    'cull-leaves': cullLeaves,
    divide,
    leaves,
    levels,
    'morph-vertices': morphVertices,
    'node-rank': nodeRank,
    nodes,
    'scan-children': scanChildren,
    search,
  });
}
