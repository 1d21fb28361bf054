/** The members' prepared meshes, end to end. Their indices are shifted on the way up, so the passes see one large mesh. */
import { CONTROL } from '../../mesh/controls.ts';
import { CREASE, NO_CREASE } from '../../mesh/creases.ts';
import { INFLUENCES } from '../../mesh/deformation.ts';
import { EXTRAS_STRIDE } from '../../mesh/extras.ts';
import type { PreparedMesh } from '../../mesh/prepare.ts';
import { LINK } from '../../mesh/seams.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { LEVEL_COUNT } from '../../pattern/factors.ts';
import {
  controlFloats,
  controlsOf,
  countGroups,
  frameLayout,
  PLAN_BYTES,
  poseSize,
  reportLayout,
  twice,
} from '../buffers.ts';
import { BUFFER, DRAW_BYTES } from '../flags.ts';
import { Arena } from './arena.ts';

const SITE_BYTES = 4 * SITES_PER_PATCH;

/** The items that a mesh takes in each arena. */
const countsOf = (mesh: PreparedMesh): Record<Part, number> => ({
  member: 1,
  patch: mesh.patchCount,
  control: controlFloats(mesh) / CONTROL.stride,
  crease: mesh.creases.length / CREASE.stride,
  seam: mesh.seams.length,
  group: countGroups(mesh) + 1,
  influences: (mesh.deformation?.influences.length ?? 0) / INFLUENCES.stride,
  morph: (mesh.deformation?.morphs.length ?? 0) / CONTROL.stride,
  pose: poseSize(mesh),
});

type Part = 'member' | 'patch' | 'control' | 'crease' | 'seam' | 'group' | 'influences' | 'morph' | 'pose';

/** Where a mesh begins in each arena. */
export type Starts = Record<Part, number>;

export class BatchInputs {
  readonly arenas: Record<Part, Arena>;

  /** Every mesh to come has the attributes of `like`. */
  constructor(device: GPUDevice, { extras }: PreparedMesh) {
    this.arenas = {
      member: new Arena(device, {
        frames: frameLayout.byteLength,
        memberSizes: 8 * (1 + LEVEL_COUNT),
        reports: reportLayout.byteLength,
      }),
      patch: new Arena(device, {
        patches: 16,
        owners: SITE_BYTES,
        sources: SITE_BYTES,
        givenFactors: 16,
        requests: 16,
        resolvedFactors: 16,
        plans: PLAN_BYTES,
        starts: SITE_BYTES,
      }),
      control: new Arena(device, {
        controls: 4 * CONTROL.stride,
        controlExtras: extras.keys.length > 0 ? 4 * EXTRAS_STRIDE : 0,
        controlCustom: 4 * extras.custom.size,
      }),
      crease: new Arena(device, { creases: 4 * CREASE.stride }),
      seam: new Arena(device, { seams: 4 }),
      group: new Arena(device, { groupStarts: 4, groupDraws: DRAW_BYTES }, BUFFER.indirect),
      influences: new Arena(device, { influences: 4 * INFLUENCES.stride }),
      morph: new Arena(device, { morphs: 4 * CONTROL.stride }),
      pose: new Arena(device, { pose: 16 }),
    };
  }

  /** By their names in WGSL. */
  get buffers(): Record<string, GPUBuffer> {
    return Object.assign({}, ...Object.values(this.arenas).map(({ buffers }) => buffers));
  }

  hasRoomFor(mesh: PreparedMesh): boolean {
    return this.partsOf(mesh).every(([, arena, count]) => arena.end + count <= arena.limit);
  }

  add(mesh: PreparedMesh): Starts {
    const at = Object.fromEntries(
      this.partsOf(mesh).map(([part, arena, count]) => [part, arena.allocate(count)]),
    ) as Starts;
    const { patch, control, crease, seam, group, influences, morph } = this.arenas;
    const { deformation, extras } = mesh;
    const site = SITES_PER_PATCH * at.patch;
    const shifted = (values: Uint32Array, by: number): Uint32Array => values.map((value) => value + by);
    const patches = mesh.patches.map((word, i) =>
      i % 4 < 3 ? word + at.control : word + ((word & NO_CREASE) === NO_CREASE ? 0 : at.crease),
    );
    patch.write('patches', at.patch, patches);
    patch.write('owners', at.patch, shifted(mesh.owners, site << LINK.flagBits));
    patch.write('sources', at.patch, shifted(mesh.sources, 2 * site));
    control.write('controls', at.control, controlsOf(mesh));
    control.write('controlExtras', at.control, deformation ? twice(extras.values) : extras.values);
    control.write('controlCustom', at.control, extras.custom.values);
    crease.write('creases', at.crease, shifted(mesh.creases, at.control));
    seam.write('seams', at.seam, shifted(mesh.seams, site));
    group.write('groupStarts', at.group, mesh.groupStarts ?? Uint32Array.of(0, mesh.patchCount));
    if (deformation) {
      influences.write('influences', at.influences, deformation.influences);
      morph.write('morphs', at.morph, deformation.morphs);
    }
    return at;
  }

  remove(mesh: PreparedMesh, at: Starts): void {
    for (const [part, arena, count] of this.partsOf(mesh)) arena.release(at[part], count);
  }

  dispose(): void {
    for (const arena of Object.values(this.arenas)) arena.dispose();
  }

  private partsOf(mesh: PreparedMesh): [Part, Arena, number][] {
    return Object.entries(countsOf(mesh)).map(([part, count]) => [
      part as Part,
      this.arenas[part as Part],
      count,
    ]);
  }
}
