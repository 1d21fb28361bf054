/** The WGSL that passes can include, by name. More arrives on demand: see passes/downloads.ts. */
import marks from '../trail/marks.wgsl';
import bisection from './bisection.wgsl';
import fullSurface from './full-surface.wgsl';
import outside from './outside.wgsl';
import clear from './clear.wgsl';
import closeSeam from './close-seam.wgsl';
import cuts from './cuts.wgsl';
import density from './density.wgsl';
import domainPoint from './domain-point.wgsl';
import facing from './facing.wgsl';
import falloff from './falloff.wgsl';
import frame from './frame.wgsl';
import generalDisplacement from './general-displacement.wgsl';
import height from './height.wgsl';
import hooks from './hooks.wgsl';
import hull from './hull.wgsl';
import limit from './limit.wgsl';
import refine from './refine.wgsl';
import lookup from './lookup.wgsl';
import mask from './mask.wgsl';
import mesh from './mesh.wgsl';
import mipLevel from './mip-level.wgsl';
import mips from './mips.wgsl';
import parts from './parts.wgsl';
import patchRequest from './patch-request.wgsl';
import patchSearch from './patch-search.wgsl';
import pattern from './pattern.wgsl';
import pieces from './pieces.wgsl';
import plan from './plan.wgsl';
import quad from './quad.wgsl';
import resolve from './resolve.wgsl';
import scan from './scan.wgsl';
import sizes from './sizes.wgsl';
import skin from './skin.wgsl';
import stamp from './stamp.wgsl';
import sums from './sums.wgsl';
import surface from './surface.wgsl';
import wrap from './wrap.wgsl';

export const modules: Record<string, string> = {
  marks,
  bisection,
  'full-surface': fullSurface,
  outside,
  clear,
  'close-seam': closeSeam,
  cuts,
  density,
  'domain-point': domainPoint,
  facing,
  falloff,
  frame,
  'general-displacement': generalDisplacement,
  height,
  hooks,
  hull,
  limit,
  refine,
  lookup,
  mask,
  mesh,
  'mip-level': mipLevel,
  mips,
  parts,
  'patch-request': patchRequest,
  'patch-search': patchSearch,
  pattern,
  pieces,
  plan,
  quad,
  resolve,
  scan,
  sizes,
  skin,
  stamp,
  sums,
  surface,
  wrap,
};
