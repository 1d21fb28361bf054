/** Everything that Catmull-Clark surfaces need. A page loads it with `loadSubdivision`, when it first asks for one. */
import { installLimit } from './cpu/install-limit.ts';
import hull from './gpu/subdivision/hull.wgsl';
import limit from './gpu/subdivision/limit.wgsl';
import netSums from './gpu/subdivision/net-sums.wgsl';
import refine from './gpu/subdivision/refine.wgsl';
import { cageSupport } from './gpu/subdivision/slot.ts';
import words from './gpu/subdivision/words.wgsl';
import { cages } from './mesh/prepare-for.ts';
import { prepareCage } from './subdivision/prepare-cage.ts';

const modules = { hull, limit, 'net-sums': netSums, refine, words };

export function installSubdivision(): void {
  installLimit();
  cageSupport.modules = modules;
  cages.prepare = prepareCage;
}
