import { checkNumber } from '../core/checks.ts';
import { identity, multiply } from '../core/vector.ts';
import type { Model } from './model.ts';

/** A unit of length and an up axis. */
export type Space = Required<Pick<Model, 'unit' | 'up'>>;

/** In metres. */
export const MILLIMETRE = 0.001;

const turnsTo = {
  y: [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1],
  z: [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1],
};

/** How many of a space's units make one of the model's. */
export function scaleInto({ unit }: Space, model: Partial<Space>): number {
  return checkNumber('model.unit', model.unit ?? unit, { min: 1e-12, max: 1e12 }) / unit;
}

/** The matrix that keeps a model's size, and keeps it upright, in another space. */
export function spaceFromModel(space: Space, model: Partial<Space>): number[] {
  const scale = scaleInto(space, model);
  const turn = (model.up ?? space.up) === space.up ? identity : turnsTo[space.up];
  return turn.map((value, i) => (i < 12 ? scale * value : value));
}

/** The same model in another space. Only its meshes' matrices change. */
export function inSpace(space: Space, model: Model): Model {
  const matrix = spaceFromModel(space, model);
  const meshes = model.meshes.map((mesh) => ({
    ...mesh,
    fileFromObject: multiply(matrix, mesh.fileFromObject ?? identity),
  }));
  return { ...model, unit: space.unit, up: space.up, meshes };
}
