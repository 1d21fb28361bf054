/** What `Copies`, which every page has, shares with `CopySorter`, which only a page with instances downloads. */
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { ResolvedCamera } from '../../core/settings/view.ts';
import type { Bounds, Pose } from '../../core/types.ts';
import { multiply } from '../../core/vector.ts';
import type { Surface } from '../surface.ts';

/** The bucket of the copy that looks largest. The levels of the ladder come before it, and other near copies after. */
export const MAIN_BUCKET = 24;

/** Where the copies of a mesh are drawn. */
export interface Placements {
  count: number;
  /** 16 numbers for each copy. */
  matrices: ArrayLike<number>;
  /** The world matrix that they are relative to. */
  parent: ArrayLike<number>;
  /** Whether any copy is an instance, and whether there are more, whose places only a shader knows. */
  isInstanced: boolean;
  hasUnknown: boolean;
  /** Changes whenever any of these does. */
  version: number;
}

export const worldOf = ({ matrices, parent }: Placements, index: number): number[] =>
  multiply(parent, Array.prototype.slice.call(matrices, 16 * index, 16 * index + 16));

export interface CopiesInput {
  mesh: PreparedMesh;
  settings: ResolvedSettings;
  bounds: Bounds;
  placements: Placements;
  /** The array stays the same object for as long as no camera changes. */
  cameras: ResolvedCamera[];
  /** Whether copies that the only camera does not see are left out of its picture. */
  culls: boolean;
  time: number;
  pose?: Pose;
  /** Its part of a shared budget. */
  allowance: number;
  /** Whether `maxTriangles` is the user's own, and so also counts the input triangles of every copy. */
  hasOwnBudget: boolean;
  /** Whether a surface follows its copy within the frame. If not, none is fitted to one copy's view. */
  isImmediate: boolean;
}

/** Holds a surface for each bucket. */
export interface BucketOwner {
  version: number;
  readonly least: number;
  existing(bucket: number): Surface | undefined;
  activate(
    bucket: number,
    settings: ResolvedSettings,
    world: ArrayLike<number>,
    camera: ResolvedCamera | undefined,
    shared: boolean,
    allowance: number,
  ): void;
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
