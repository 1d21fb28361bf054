/** The WGSL that passes can include, by name. */
import marks from '../trail/marks.wgsl';
import adaptive from './adaptive.wgsl';
import bisection from './bisection.wgsl';
import fullSurface from './full-surface.wgsl';
import outside from './outside.wgsl';
import patchFactors from './patch-factors.wgsl';
import clear from './clear.wgsl';
import closeSeam from './close-seam.wgsl';
import cuts from './cuts.wgsl';
import density from './density.wgsl';
import domainPoint from './domain-point.wgsl';
import falloff from './falloff.wgsl';
import frame from './frame.wgsl';
import generalDisplacement from './general-displacement.wgsl';
import height from './height.wgsl';
import hooks from './hooks.wgsl';
import hull from './hull.wgsl';
import limit from './limit.wgsl';
import refine from './refine.wgsl';
import layers from './layers.wgsl';
import lookup from './lookup.wgsl';
import mask from './mask.wgsl';
import mesh from './mesh.wgsl';
import mipLevel from './mip-level.wgsl';
import mips from './mips.wgsl';
import parts from './parts.wgsl';
import patchRequest from './patch-request.wgsl';
import patchSearch from './patch-search.wgsl';
import pattern from './pattern.wgsl';
import pieceRequest from './piece-request.wgsl';
import pieces from './pieces.wgsl';
import plan from './plan.wgsl';
import pyramid from './pyramid.wgsl';
import quad from './quad.wgsl';
import raiseOwners from './raise-owners.wgsl';
import resolve from './resolve.wgsl';
import scan from './scan.wgsl';
import shape from './shape.wgsl';
import sizes from './sizes.wgsl';
import skin from './skin.wgsl';
import stamp from './stamp.wgsl';
import sums from './sums.wgsl';
import surface from './surface.wgsl';
import wrap from './wrap.wgsl';

export const modules: Record<string, string> = {
  marks,
  adaptive,
  bisection,
  'full-surface': fullSurface,
  outside,
  'patch-factors': patchFactors,
  clear,
  'close-seam': closeSeam,
  cuts,
  density,
  'domain-point': domainPoint,
  falloff,
  frame,
  'general-displacement': generalDisplacement,
  height,
  hooks,
  hull,
  limit,
  refine,
  layers,
  lookup,
  mask,
  mesh,
  'mip-level': mipLevel,
  mips,
  parts,
  'patch-request': patchRequest,
  'patch-search': patchSearch,
  pattern,
  'piece-request': pieceRequest,
  pieces,
  plan,
  pyramid,
  quad,
  'raise-owners': raiseOwners,
  resolve,
  scan,
  shape,
  sizes,
  skin,
  stamp,
  sums,
  surface,
  wrap,
};
