/** Lays a map on a model as the editor does. */
import { checkChoice, checkNumber, refuse } from '../core/checks.ts';
import { boundsOf } from '../core/mesh/weld.ts';
import type { Bounds, Displacement } from '../core/types.ts';
import { multiply, transformDirection, type Vec3 } from '../core/vector.ts';
import { findAxis, namedAxes } from './axis.ts';
import { renumberCreases } from './creases.ts';
import { pickVertices } from './geometry.ts';
import { mapTextures, type Model, type ModelMesh, type TextureData } from './model.ts';
import { planeOf, project, tileLength, type Projection } from './project-uvs.ts';
import { withProportions, type PictureFit, type Placement } from './proportions.ts';
import { applyTransform } from './transform.ts';
import { spaceFromModel } from './units.ts';

export const mappings = ['uv', 'triplanar', 'planar', 'cylindrical', 'spherical'] as const;

export interface ProjectOptions extends Placement {
  /** Meshes without UVs take `uv`, the default, as `triplanar`. */
  mapping?: (typeof mappings)[number];
  /** The picture's width on the model, in the model's unit. Around an axis it is the nearest that closes the seam. Not for UVs. */
  tileSize?: number;
  /** Of a cylinder or a sphere, in the model's axes. By default it is found from the shape. */
  axis?: 'auto' | keyof typeof namedAxes | Vec3;
  /** The picture's width over its height. Without it, the picture is stretched to a square, or over a whole sphere. */
  aspect?: number;
}

export interface ProjectedModel {
  /** With the UVs that the mapping needs. */
  model: Model;
  /** The fields of a displacement that lay the map on one of its meshes. `changes` are for a second picture. */
  placementOf(
    mesh: ModelMesh,
    changes?: Pick<ProjectOptions, 'aspect'>,
  ): Placement & Pick<Displacement, 'mapping'>;
}

const MIRROR = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];
const POSITIVE = { min: 1e-30, max: 1e30 };

function boundsOfAll(meshes: ModelMesh[]): Bounds {
  const boxes = meshes.map(({ positions, indices }) => boundsOf(positions, indices));
  const corners = Float32Array.from(boxes.flatMap(({ min, max }) => [...min, ...max]));
  return boundsOf(corners, Uint32Array.from(new Array(2 * boxes.length).keys()));
}

function directionOf(axis: NonNullable<ProjectOptions['axis']>): Vec3 | undefined {
  if (!Array.isArray(axis)) {
    checkChoice('axis', axis, ['auto', ...Object.keys(namedAxes)]);
    return axis === 'auto' ? undefined : namedAxes[axis];
  }
  if (axis.length !== 3 || !axis.every(Number.isFinite) || !axis.some(Boolean))
    refuse('axis', 'has no direction', 'Give three numbers that are not all 0');
  return axis;
}

/** The mesh's own UVs become its second set. Tangents would not suit the new ones. */
export function withUvs(mesh: ModelMesh, worldFromFile: number[], projection: Projection): ModelMesh {
  const isOwn = projection.mapping === 'atlas' && projection.inObjectSpace;
  const { positions } = isOwn ? mesh : applyTransform({ ...mesh, fileFromObject: worldFromFile });
  const { uvs, indices, origins } = project(positions, mesh.indices, projection);
  const copy = (values: Float32Array | undefined, width: number): Float32Array | undefined =>
    values && pickVertices({ width, values }, origins);
  return {
    ...mesh,
    indices,
    uvs,
    positions: copy(mesh.positions, 3)!,
    normals: copy(mesh.normals, 3),
    colors: copy(mesh.colors, 4),
    uvs2: copy(mesh.uvs, 2),
    tangents: undefined,
    creases: mesh.creases && renumberCreases(mesh.creases, mesh.indices, indices),
    cage: mesh.cage && withUvs(mesh.cage, worldFromFile, projection),
  };
}

/** Prepares a model for a map, and leaves `model` as it is. Triangles keep their order. */
export function projectModel(model: Model, options: ProjectOptions = {}): ProjectedModel {
  const { mapping = 'uv', axis = 'auto', tileSize, tiling = [1, 1], offset, rotation } = options;
  checkChoice('mapping', mapping, [...mappings]);
  if (tileSize !== undefined) checkNumber('tileSize', tileSize, POSITIVE);
  const direction = directionOf(axis);
  // Projections are made in the editor's world, which is left-handed with Y up.
  const worldFromFile = multiply(MIRROR, spaceFromModel({ up: 'y', unit: model.unit ?? 1 }, model));
  const placed = model.meshes.map(applyTransform);
  const inWorld = placed.map((mesh) => applyTransform({ ...mesh, fileFromObject: worldFromFile }));
  const bounds = boundsOfAll(inWorld);
  const isRound = mapping === 'cylindrical' || mapping === 'spherical';
  const line = isRound
    ? findAxis(inWorld, direction && transformDirection(worldFromFile, direction))
    : undefined;

  const placementOf: ProjectedModel['placementOf'] = (mesh, { aspect = options.aspect } = {}) => {
    if (mapping === 'uv' && mesh.uvs) return { mapping, tiling, offset, rotation };
    if (aspect !== undefined) checkNumber('aspect', aspect, POSITIVE);
    const kind = mapping === 'uv' ? 'triplanar' : mapping;
    const fit: PictureFit | undefined = aspect === undefined ? undefined : { mapping: kind, aspect, bounds };
    let repeats = kind === 'triplanar' ? 1 / (tileSize ?? tileLength(bounds)) : 1;
    if (tileSize && kind === 'planar')
      repeats =
        Math.max(...planeOf(bounds)) / tileSize / (withProportions<Placement>({}, fit).tiling?.[0] ?? 1);
    if (tileSize && line) repeats = Math.max(Math.round((2 * Math.PI * line.radius) / tileSize), 1);
    return withProportions(
      {
        mapping: kind === 'triplanar' ? kind : 'uv',
        tiling: [repeats * tiling[0], repeats * tiling[1]],
        offset,
        rotation,
      },
      fit,
    );
  };

  if (mapping === 'uv' || mapping === 'triplanar') return { model, placementOf };
  const meshes = placed.map((mesh) => withUvs(mesh, worldFromFile, { mapping, bounds, axis: line }));
  const materials = model.materials.map((material) =>
    mapTextures(material, (texture: TextureData) => ({ ...texture, texCoord: 1 })),
  );
  return { model: { ...model, meshes, materials }, placementOf };
}
