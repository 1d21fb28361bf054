/** What the user can ask of the mask. */
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { tessellationOf } from '../../babylon/mesh/lookup.ts';
import { Source } from '../../babylon/mesh/source.ts';
import { blend, cross, dot, length, subtract, transformPoint, vec3At, type Vec3 } from '../../core/vector.ts';
import type { BrushMark, Mark } from '../../model/mask/marks.ts';
import { edit } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { fileFromObjectOf, unitsPerWorld } from '../scene/file-space.ts';
import { canBeMasked, UNMASKABLE } from './masked-meshes.ts';

/** Where a ray meets the model, in the file's space. */
interface Hit {
  point: Vec3;
  towards: Vec3;
  distance: number;
}

/** A point on an edge would lie on two faces, so each corner keeps this much weight. */
const LEAST_WEIGHT = 1e-3;
/** A stroke that leaps this many radii, as from a rim to the floor behind it, does not paint the way between. */
const LEAP = 3;

/** Digits that 32 bits lack would only lengthen the document. */
const short = (value: number): number => Number(value.toPrecision(7));

function cornersOf({ geometry }: Mesh, triangle: number): Vec3[] {
  const [positions, indices] = [geometry!.getVerticesData('position')!, geometry!.getIndices()];
  return [0, 1, 2].map((k) => vec3At(positions, 3 * (indices?.[3 * triangle + k] ?? 3 * triangle + k)));
}

const normalOf = ([a, b, c]: Vec3[]): Vec3 => cross(subtract(b, a), subtract(c, a));

/** The point of an undisplaced triangle that lies under a displaced one. */
function pointUnder(displaced: Vec3, corners: Vec3[]): Vec3 {
  const normal = normalOf(corners);
  const weights = [0, 1, 2].map((k) => {
    const [a, b] = [1, 2].map((step) => subtract(corners[(k + step) % 3], displaced));
    return Math.max(dot(cross(a, b), normal) / dot(normal, normal) || 0, LEAST_WEIGHT);
  });
  const sum = weights[0] + weights[1] + weights[2];
  return blend(corners, weights.map((weight) => weight / sum) as Vec3);
}

function hitOf({ viewport, sync: { content }, status }: Editor, ray: Ray): Hit | undefined {
  if (!content || status.isExclusive) return undefined;
  const sources = new Map(content.parts.map(({ mesh }) => [tessellationOf(mesh), mesh]));
  sources.delete(undefined);
  const hit = viewport.scene.pickWithRay(
    ray,
    (mesh) => mesh.isEnabled() && mesh.isVisible && sources.has(tessellationOf(mesh)),
  );
  if (!hit?.hit) return undefined;
  const mesh = sources.get(tessellationOf(hit.pickedMesh!))!;
  if (!canBeMasked(mesh)) return void status.warn([UNMASKABLE]);
  const objectFromWorld = mesh.getWorldMatrix().clone().invert();
  const corners = cornersOf(mesh, hit.faceId);
  const point = pointUnder(
    Vector3.TransformCoordinates(hit.pickedPoint!, objectFromWorld).asArray(),
    corners,
  );
  // The back of a face shows under a sheet, and where a relief passes through a wall.
  const along = dot(normalOf(corners), Vector3.TransformNormal(ray.direction, objectFromWorld).asArray());
  const isBack = along > 0 === (Source.of(mesh)!.drawing.geometry.data.frontFace !== 'cw');
  const towards = Vector3.TransformNormal(
    ray.direction.scale(isBack ? 1 : -1),
    content.fileFromWorld,
  ).normalize();
  return {
    point: transformPoint(fileFromObjectOf(mesh, content), point).map(short) as Vec3,
    towards: towards.asArray().map(short) as Vec3,
    distance: hit.distance * unitsPerWorld(content),
  };
}

/** One step to undo. Without marks, the mask is gone. */
export function setMarks(editor: Editor, marks: Mark[]): void {
  edit(editor, { maps: { ...editor.store.document!.maps, maskMarks: marks.length > 0 ? marks : undefined } });
}

/** What is marked from one press of the pointer to its release. */
export class MaskStroke {
  private readonly marks: Mark[] = [];
  private readonly project;

  constructor(
    private readonly editor: Editor,
    readonly erases: boolean,
  ) {
    this.project = editor.store.project;
  }

  /** Fills from where the ray meets the model, and says whether it does. */
  fill(ray: Ray, angle: number): boolean {
    const hit = hitOf(this.editor, ray);
    if (hit) this.marks.push({ point: hit.point, towards: hit.towards, angle });
    return hit !== undefined;
  }

  /** Paints where the ray meets the model, and says whether it does. `spread` is the brush's radius at a distance of 1. */
  press(ray: Ray, spread: number): boolean {
    const hit = hitOf(this.editor, ray);
    if (!hit) return false;
    const { point, towards, distance } = hit;
    const last = this.marks.at(-1) as BrushMark | undefined;
    if (last && length(subtract(point, last.points.at(-1)!)) < LEAP * last.radius) last.points.push(point);
    else this.marks.push({ points: [point], towards, radius: short(spread * distance) });
    return true;
  }

  end(): void {
    const { editor, erases } = this;
    const before = editor.store.document!.maps.maskMarks ?? [];
    if (this.marks.length === 0 || this.project !== editor.store.project) return;
    if (erases && before.length === 0) return;
    setMarks(editor, [...before, ...this.marks.map((mark) => (erases ? { ...mark, erases } : mark))]);
  }
}
