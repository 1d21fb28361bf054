import { determinantOf } from '../../core/borders/tile.ts';
import { openEdgesOf } from '../../core/borders/open-edges.ts';
import { checkKeys, checkNumber, checkObject } from '../../core/checks.ts';
import type { CopiesInput } from '../copies/buckets.ts';
import type { GpuStitcher, Joint, Stitcher } from '../surface.ts';
import { CpuStitcher } from './cpu-stitcher.ts';
import { PoolStitcher } from './gpu-stitcher.ts';

type Applicant = Pick<CopiesInput, 'mesh' | 'settings'> & {
  placements: Pick<CopiesInput['placements'], 'matrices' | 'isInstanced'>;
};

/** Why a mesh cannot share its borders, and what to do about it. */
function obstacleIn({ mesh, settings, placements }: Applicant): string | undefined {
  if (placements.isInstanced) return 'it has instances. Use clones, which each have a surface of their own';
  if (mesh.deformation) return 'it has a skeleton or morph targets, which would move its edges';
  if (settings.poke || settings.isolines) return `it has the setting ${settings.poke ? 'poke' : 'isolines'}`;
  if (openEdgesOf(mesh).sites.size === 0) return 'it has no open edges';
  const volume = Math.abs(determinantOf(placements.matrices));
  return volume > 0 && volume < Infinity
    ? undefined
    : 'its world matrix has no inverse. Scale it by more than 0';
}

/**
 * Closes the borders between meshes, such as the tiles of a terrain or the modules of a wall. Set it as each one's
 * `borders`. They then share every point and normal where their open edges coincide in the world.
 */
export class SharedBorders {
  /** How far apart two edges may be, in world units. By default, a hundred-thousandth of the larger mesh's size. */
  readonly tolerance?: number;

  constructor(options: { tolerance?: number } = {}) {
    checkObject('options', options, '{ tolerance }, or nothing');
    checkKeys('options.', options, ['tolerance']);
    if (options.tolerance !== undefined)
      this.tolerance = checkNumber('options.tolerance', options.tolerance, { min: 1e-18, max: 1e18 });
  }

  /** Says why, where the mesh cannot join. @internal */
  jointOf(input: Applicant, name: string, warn: Joint['warn']): Joint | undefined {
    const obstacle = obstacleIn(input);
    if (!obstacle) return { borders: this, name, world: input.placements.matrices, warn };
    warn(`does not share its borders, since ${obstacle}`);
  }

  /** @internal */
  stitchOnGpu(device: GPUDevice): GpuStitcher {
    return new PoolStitcher(device, this.tolerance);
  }

  /** @internal */
  stitchOnCpu(): Stitcher {
    return new CpuStitcher(this.tolerance);
  }
}
