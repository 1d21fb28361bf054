/** The WGSL that measures pieces of the displaced surface, and that blends layers. */
import adaptive from '../shaders/adaptive.wgsl';
import layers from '../shaders/layers.wgsl';
import { modules } from '../shaders/modules.ts';
import patchFactors from '../shaders/patch-factors.wgsl';
import pieceRequest from '../shaders/piece-request.wgsl';
import pyramid from '../shaders/pyramid.wgsl';
import raiseOwners from '../shaders/raise-owners.wgsl';
import shape from '../shaders/shape.wgsl';
import layer from './layer.wgsl';
import markOwners from './split/mark-owners.wgsl';
import measureLayer from './split/measure-layer.wgsl';
import measure from './split/measure.wgsl';
import seed from './split/seed.wgsl';

export function addPieces(): void {
  Object.assign(modules, {
    adaptive,
    layer,
    layers,
    'mark-owners': markOwners,
    measure,
    'measure-layer': measureLayer,
    'patch-factors': patchFactors,
    'piece-request': pieceRequest,
    pyramid,
    'raise-owners': raiseOwners,
    seed,
    shape,
  });
}
