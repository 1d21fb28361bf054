import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { HeightMap } from '../../core/types.ts';
import type { Relief } from '../document.ts';
import { createNormalTexture } from '../examples/index.ts';
import type { Part, Subject } from './subject.ts';

const CLAY = new Color3(0.36, 0.31, 0.26);

/** The height for a subject that had none, as a share of the camera's distance. */
const DEFAULT_SCALE = 0.015;

export interface HeightImage {
  name: string;
  map: HeightMap;
  color?: BaseTexture;
}

/** The world length that one unit of UV covers, on average. */
function lengthPerUv(parts: Part[]): number {
  let [area, uvArea] = [0, 0];
  for (const { mesh, unit } of parts) {
    const positions = mesh.getVerticesData(VertexBuffer.PositionKind)!;
    const uvs = mesh.getVerticesData(VertexBuffer.UVKind)!;
    const indices = mesh.getTotalIndices() > 0 && !mesh.isUnIndexed ? mesh.getIndices() : null;
    for (let first = 0; first < (indices?.length ?? positions.length / 3); first += 3) {
      const corners = [first, first + 1, first + 2].map((corner) => indices?.[corner] ?? corner);
      area += unit ** 2 * doubleArea(corners.map((index) => Vector3.FromArray(positions, 3 * index)));
      uvArea += doubleArea(corners.map((index) => new Vector3(uvs[2 * index], uvs[2 * index + 1], 0)));
    }
  }
  return Math.sqrt(area / uvArea) || 1;
}

const doubleArea = ([a, b, c]: Vector3[]): number => b.subtract(a).cross(c.subtract(a)).length();

function materialsOf(parts: Part[]): PBRMaterial[] {
  return [...new Set(parts.map(({ mesh }) => mesh.material))].filter(
    (material) => material instanceof PBRMaterial,
  );
}

function repaint(material: PBRMaterial, color: BaseTexture | undefined): void {
  material.albedoTexture = color ?? null;
  material.albedoColor = color ? Color3.White() : CLAY.clone();
  material.ambientTexture = material.metallicTexture = null;
  material.metallic = 0;
  material.roughness = 0.85;
}

/** Displaces the subject by a new map, and gives its materials the normal map of that relief. */
export function applyHeight(subject: Subject, { name, map, color }: HeightImage): void {
  const parts = subject.parts.filter(({ mesh }) => mesh.isVerticesDataPresent(VertexBuffer.UVKind));
  if (parts.length === 0)
    throw new Error(`${subject.title} has no UVs to lay it on. Unwrap the model first.`);

  const scale = subject.relief.scale || DEFAULT_SCALE * subject.framing.radius;
  const materials = materialsOf(parts);
  const texturesBefore = materials.flatMap((material) => material.getActiveTextures());
  const scene = parts[0].mesh.getScene();
  // One normal map serves all parts, since a large one takes seconds to derive.
  const normals = createNormalTexture(scene, map, scale / lengthPerUv(parts), subject.relief.wrap);
  for (const material of materials) {
    material.bumpTexture = normals;
    material.invertNormalMapX = material.invertNormalMapY = false;
    // An example's colours were painted for its own relief.
    if (color || subject.example) repaint(material, color);
  }
  for (const texture of texturesBefore) {
    if (!scene.materials.some((material) => material.hasTexture(texture))) texture.dispose();
  }

  for (const part of parts) part.map = map;
  subject.relief = { ...subject.relief, scale, normals: 'base' };
  subject.caption = `Displaced by ${name}, ${map.width} × ${map.height}.`;
}

/** Steepens the normal maps with the relief, so that the baseline stays a fair comparison. */
export function matchNormalMaps(subject: Subject, relief: Relief): void {
  if (subject.relief.scale === 0) return;
  for (const { bumpTexture } of materialsOf(subject.parts.filter((part) => part.map))) {
    if (bumpTexture) bumpTexture.level = relief.scale / subject.relief.scale;
  }
}
