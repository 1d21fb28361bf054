/** A document's lengths are in the editor's world, which is left-handed with Y up. This is where a model stands in it. */
import { boundsOf } from '../../core/mesh/weld.ts';
import type { Bounds } from '../../core/types.ts';
import {
  add,
  cross,
  identity,
  length,
  multiply,
  scale,
  subtract,
  unitOr,
  type Vec3,
} from '../../core/vector.ts';
import { boxAround, unionOf } from '../../model/measure.ts';
import type { Model, ModelMesh } from '../../model/model.ts';
import { applyTransform } from '../../model/transform.ts';
import { spaceFromModel } from '../../model/units.ts';

/** Every model is scaled to this diagonal, so that one set of sliders suits millimetres and kilometres. */
export const MODEL_DIAGONAL = 2;

/** As a scene measures it: around each mesh's own box. */
export function boundsIn(worldFromFile: number[], { meshes }: Model): Bounds {
  return unionOf(
    meshes.map(({ positions, fileFromObject = identity }) => {
      const all = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
      return boxAround(boundsOf(positions, all), multiply(worldFromFile, fileFromObject));
    }),
  );
}

export function worldFromModel(model: Model): number[] {
  const upright = spaceFromModel({ up: 'y', unit: model.unit ?? 1 }, model);
  const { min, max } = boundsIn(upright, model);
  const s = MODEL_DIAGONAL / length(subtract(max, min));
  if (!(s > 0 && s < Infinity)) throw new Error('its positions have no finite size.');
  const [x, y, z] = scale(add(min, max), s / 2);
  // A scene holds its matrices in 32 bits.
  return multiply([s, 0, 0, 0, 0, s, 0, 0, 0, 0, -s, 0, -x, -y, z, 1], upright).map(Math.fround);
}

/** The same mesh in the same place, but with its own Y measuring height in the world. */
export function standUpright(mesh: ModelMesh, worldFromFile: number[]): ModelMesh {
  const world = multiply(worldFromFile, mesh.fileFromObject ?? identity);
  const up = unitOr([world[1], world[5], world[9]], [0, 1, 0]);
  if (length(subtract(up, [0, 1, 0])) < 1e-6) return mesh;
  const axis = cross(up, [0, 1, 0]);
  // The shortest turn, by Rodrigues' formula. Upside down, it is half a turn about Z.
  const turned = (v: Vec3): Vec3 =>
    up[1] < 1e-6 - 1
      ? [-v[0], -v[1], v[2]]
      : add(add(v, cross(axis, v)), scale(cross(axis, cross(axis, v)), 1 / (1 + up[1])));
  const turn = [...[0, 4, 8].flatMap((at) => [...turned(identity.slice(at, at + 3) as Vec3), 0]), 0, 0, 0, 1];
  const back = turn.map((_, i) => turn[4 * (i % 4) + (i >> 2)]);
  return {
    ...applyTransform({ ...mesh, frontFace: undefined, fileFromObject: turn }),
    frontFace: mesh.frontFace,
    fileFromObject: multiply(mesh.fileFromObject ?? identity, back),
  };
}

/** A file with Z up is a part for printing. Its relief only rises: cuts from two faces leave a thin fin at a sharp edge. */
export const startingMidLevel = (up?: Model['up']): number => (up === 'z' ? 0 : 0.5);

/** A suggested height moves a surface by half of itself each way. This is the height that moves it no further at `midLevel`. */
export const heightAtMidLevel = (suggested: number, midLevel = 0): number =>
  suggested / 2 / Math.max(midLevel, 1 - midLevel);
