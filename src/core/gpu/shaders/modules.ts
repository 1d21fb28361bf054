/** The WGSL that passes can include, by name. */
import marks from '../trail/marks.wgsl';
import adaptive from './adaptive.wgsl';
import agreed from './agreed.wgsl';
import clear from './clear.wgsl';
import density from './density.wgsl';
import division from './division.wgsl';
import falloff from './falloff.wgsl';
import filtered from './filtered.wgsl';
import frame from './frame.wgsl';
import height from './height.wgsl';
import hooks from './hooks.wgsl';
import locate from './locate.wgsl';
import lookup from './lookup.wgsl';
import mask from './mask.wgsl';
import mesh from './mesh.wgsl';
import mips from './mips.wgsl';
import pattern from './pattern.wgsl';
import pieces from './pieces.wgsl';
import placeOnPatch from './place-on-patch.wgsl';
import pyramid from './pyramid.wgsl';
import quad from './quad.wgsl';
import richRelief from './rich-relief.wgsl';
import scan from './scan.wgsl';
import shape from './shape.wgsl';
import spacing from './spacing.wgsl';
import stamp from './stamp.wgsl';
import sums from './sums.wgsl';
import surface from './surface.wgsl';

export const modules: Record<string, string> = {
  marks,
  adaptive,
  agreed,
  clear,
  density,
  division,
  falloff,
  filtered,
  frame,
  height,
  hooks,
  locate,
  lookup,
  mask,
  mesh,
  mips,
  pattern,
  pieces,
  'place-on-patch': placeOnPatch,
  pyramid,
  quad,
  'rich-relief': richRelief,
  scan,
  shape,
  spacing,
  stamp,
  sums,
  surface,
};
