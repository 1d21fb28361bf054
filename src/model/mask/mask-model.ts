/**
 * Masked triangles go into material groups of their own, which have no displacement. Such a group holds its border,
 * so they stay where they were, and the mesh stays closed.
 */
import type { Settings } from '../../core/types.ts';
import { cross, dot, length, scale, subtract, vec3At, type Vec3 } from '../../core/vector.ts';
import { attributeKeys, widths, type ModelMesh } from '../model.ts';
import { fill } from './fill.ts';
import type { Mark, MaskGroup } from './marks.ts';
import { paint } from './paint.ts';
import { cutRim } from './rim.ts';
import { Sheet, type Triangle } from './sheet.ts';

type Attributes = Partial<Record<keyof typeof widths, number[]>>;

/** Smoothing leaves an edge straight if its ends' normals lean along it by less than this. */
const STRAIGHT = 1e-6;

function attributesOf(mesh: ModelMesh, { added }: Sheet): Attributes {
  const attributes: Attributes = {};
  for (const key of attributeKeys.filter((key) => mesh[key])) {
    const [values, width] = [(attributes[key] = Array.from(mesh[key]!)), widths[key]];
    for (const { from, to, share } of added) {
      for (let k = 0; k < width; k++)
        values.push(values[width * from + k] + share * (values[width * to + k] - values[width * from + k]));
    }
  }
  return attributes;
}

/** Gives a triangle its face's normal if smoothing would otherwise bend an edge of the mask. */
function keepStraight(sheet: Sheet, attributes: Attributes, winding: number): void {
  const { positions, normals } = attributes as Required<Attributes>;
  const { triangles, twins } = sheet;
  triangles.forEach((triangle, index) => {
    const { corners } = triangle;
    const edge = (k: number): Vec3 =>
      subtract(vec3At(positions, 3 * corners[(k + 1) % 3]), vec3At(positions, 3 * corners[k]));
    const bends = (k: number): boolean =>
      (triangle.isMasked || triangles[Math.floor(twins[3 * index + k] / 3)]?.isMasked) &&
      [corners[k], corners[(k + 1) % 3]].some(
        (end) => Math.abs(dot(edge(k), vec3At(normals, 3 * end))) > STRAIGHT * length(edge(k)),
      );
    if (![0, 1, 2].some(bends) || !sheet.normalOf(triangle)) return;
    const normal = cross(edge(0), edge(1));
    triangle.corners = corners.map((vertex) => {
      for (const key of attributeKeys)
        attributes[key]?.push(...attributes[key].slice(widths[key] * vertex, widths[key] * (vertex + 1)));
      normals.splice(-3, 3, ...scale(normal, winding / length(normal)));
      return normals.length / 3 - 1;
    });
  });
}

/** The mesh that the sheet's cuts have made, with these groups. */
function meshFrom(
  mesh: ModelMesh,
  attributes: Attributes,
  groups: Triangle[][],
): Omit<ModelMesh, 'materials'> {
  const { name, frontFace, fileFromObject } = mesh;
  return {
    ...{ name, frontFace, fileFromObject },
    ...Object.fromEntries(Object.entries(attributes).map(([key, list]) => [key, Float32Array.from(list)])),
    positions: Float32Array.from(attributes.positions!),
    indices: Uint32Array.from(groups.flat().flatMap(({ corners }) => corners)),
    groupSizes: groups.map(({ length }) => length),
  };
}

/** The mesh with its masked triangles in groups of their own, after the others. One that has none is returned as it is. */
export function maskMesh(mesh: ModelMesh, marks: Mark[]): ModelMesh {
  if (marks.length === 0) return mesh;
  const sheet = new Sheet(mesh);
  for (const mark of marks) {
    if ('points' in mark) paint(sheet, mark);
    else fill(sheet, mark);
  }
  if (!sheet.triangles.some(({ isMasked }) => isMasked)) return mesh;

  const attributes = attributesOf(mesh, sheet);
  if (mesh.normals) keepStraight(sheet, attributes, mesh.frontFace === 'cw' ? -1 : 1);
  const groups = [false, true]
    .flatMap((isMasked) => mesh.groupSizes.map((_, source) => ({ source, isMasked })))
    .map(({ source, isMasked }) => ({
      group: { source, isMasked },
      members: sheet.triangles.filter((other) => other.group === source && other.isMasked === isMasked),
    }))
    .filter(({ members }) => members.length > 0);
  return {
    ...meshFrom(
      mesh,
      attributes,
      groups.map(({ members }) => members),
    ),
    materials: groups.map(({ group }) => mesh.materials[group.source]),
    maskGroups: groups.map(({ group }) => group),
  };
}

/** A masked mesh with a strip cut along the outside of the mask's border. `width` is in the mesh's own units. */
export function withRim(mesh: ModelMesh, width: number): ModelMesh {
  const sheet = new Sheet({ ...mesh, fileFromObject: undefined });
  cutRim(sheet, width);
  const groups = mesh.groupSizes.map((_, index) => sheet.triangles.filter(({ group }) => group === index));
  return { ...mesh, ...meshFrom(mesh, attributesOf(mesh, sheet), groups) };
}

/** The settings for a mesh with these `maskGroups`, from those that it would have without its mask. */
export function underMask(settings: Settings, maskGroups?: MaskGroup[]): Settings {
  if (!maskGroups || !(settings.displacement ?? settings.groups)) return settings;
  const groups = maskGroups.map(({ source, isMasked }) => (isMasked ? {} : settings.groups?.[source]));
  return { ...settings, groups };
}
