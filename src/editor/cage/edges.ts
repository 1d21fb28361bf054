/** The edges of the cages in a scene, where they are on screen, and what the user does to them. */
import { Vector3, type Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import type { Cage } from '../../core/subdivision/cage.ts';
import { creasedCageOf } from '../../core/subdivision/creased-cage.ts';
import { cageDataOf, edgeKey, inputOf, type Input } from '../../core/subdivision/polygons.ts';
import type { Part } from '../scene/content.ts';
import type { CreaseEdit } from '../../io/project/document.ts';

export interface Edge {
  /** The same for any vertices at its ends. */
  key: number;
  /** Its ends, as vertices and as places in the indices. */
  vertices: [number, number];
  slots: [number, number];
  /** The second is -1 on an open edge. */
  faces: [number, number];
  sharpness: number;
}

export interface ScreenEdge {
  edge: Edge;
  /** In pixels: x and y of each end. */
  line: [number, number, number, number];
  isFront: boolean;
}

export class CageEdges {
  readonly edges: Edge[] = [];
  private readonly cage: Cage;
  private readonly data: Input;
  private readonly vertices: Uint32Array;

  /** Edges that fold by more than `creaseAngle` show as sharp. */
  constructor(
    private readonly part: Part,
    creaseAngle = Math.PI,
  ) {
    const { faceSizes, creases, cage: unrefined } = part;
    const quads = faceSizes ? undefined : part.quads;
    const mesh = cageDataOf(meshDataOf(part.mesh, { quads, faceSizes, creases, cage: unrefined }));
    const input = (this.data = inputOf(mesh, countPatches(mesh).patchCount));
    const { cage, vertices } = creasedCageOf(input, creaseAngle);
    [this.cage, this.vertices] = [cage, vertices];
    const { points } = cage;
    const slotOf = new Uint32Array(input.points.length);
    this.indices.forEach((vertex, slot) => (slotOf[vertex] = slot));
    for (let corner = 0; corner < points.length; corner++) {
      if (cage.edges[corner] !== corner) continue;
      const [next, twin] = [cage.next(corner), cage.twins[corner]];
      const [face, other] = [cage.faces[corner], twin < 0 ? -1 : cage.faces[twin]];
      this.edges.push({
        key: edgeKey(points[corner], points[next]),
        vertices: [vertices[corner], vertices[next]],
        slots: [slotOf[vertices[corner]], slotOf[vertices[next]]],
        faces: [face, other],
        sharpness: cage.sharpness[corner],
      });
    }
  }

  private get indices(): Uint32Array {
    return (this.part.cage ?? meshDataOf(this.part.mesh)).indices as Uint32Array;
  }

  /** For each edit, the key of the edge that it names. It is NaN past the mesh's end. */
  private keysOf(edits: CreaseEdit[]): number[] {
    const [{ indices }, { points }] = [this, this.data];
    return edits.map(([a, b]) => edgeKey(points[indices[a]], points[indices[b]]));
  }

  /** How many of the edits name no edge, since they were made on another mesh. */
  countStrays(edits: CreaseEdit[]): number {
    const own = new Set(this.edges.map(({ key }) => key));
    return this.keysOf(edits).filter((key) => !own.has(key)).length;
  }

  /** A part's edits, after these of its edges have been given a sharpness. */
  edited(edits: CreaseEdit[], keys: Set<number>, sharpness: number): CreaseEdit[] {
    const named = this.keysOf(edits);
    const others = edits.filter((_, k) => !keys.has(named[k]));
    const picked = this.edges.filter(({ key }) => keys.has(key));
    return [...others, ...picked.map(({ slots }): CreaseEdit => [...slots, sharpness])];
  }

  /** In the mesh's present pose. Edges with an end behind the camera are left out. */
  project(clipFromWorld: Matrix, width: number, height: number): ScreenEdge[] {
    const { cage, part, data, vertices } = this;
    const rest = data.mesh.positions;
    const positions = part.cage ? rest : part.mesh.getPositionData(true, true, rest.slice())!;
    const world = part.mesh.getWorldMatrix();
    const clipFromObject = world.multiply(clipFromWorld);
    const screen = Array.from({ length: positions.length / 3 }, (_, vertex) => {
      const point = Vector3.FromArray(positions, 3 * vertex);
      const { m } = clipFromObject;
      const depth = m[3] * point.x + m[7] * point.y + m[11] * point.z + m[15];
      const { x, y } = Vector3.TransformCoordinates(point, clipFromObject);
      return { x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2, depth };
    });
    const areas = new Float32Array(cage.faceCount);
    vertices.forEach((vertex, corner) => {
      const [a, b] = [screen[vertex], screen[vertices[cage.next(corner)]]];
      areas[cage.faces[corner]] += a.x * b.y - a.y * b.x;
    });
    const front = (data.mesh.frontFace === 'cw' ? -1 : 1) * Math.sign(world.determinant());
    return this.edges.flatMap((edge): ScreenEdge | [] => {
      const [a, b] = edge.vertices.map((vertex) => screen[vertex]);
      if (a.depth <= 0 || b.depth <= 0) return [];
      const isFront = edge.faces.some((face) => front * areas[face] > 0);
      return { edge, line: [a.x, a.y, b.x, b.y], isFront };
    });
  }
}

const REACH_PIXELS = 10;

/** The edge nearest to a point, if one is in reach. Those that face the camera come first. */
export function edgeAt<Shown extends ScreenEdge>(edges: Shown[], x: number, y: number): Shown | undefined {
  let [best, least]: [Shown | undefined, number] = [undefined, Infinity];
  for (const shown of edges) {
    const [x0, y0, x1, y1] = shown.line;
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    const distance = Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
    const rank = distance + (shown.isFront ? 0 : REACH_PIXELS);
    if (distance <= REACH_PIXELS && rank < least) [best, least] = [shown, rank];
  }
  return best;
}

/** Why some creases have no effect, in sentences. */
export function creaseWarnings(
  parts: Part[],
  edits: Record<string, CreaseEdit[]> = {},
  cageOf: (index: number) => CageEdges,
): string[] {
  let strays = 0;
  for (const [name, own] of Object.entries(edits)) {
    const part = parts[Number(name)];
    if (!part || part.mesh.isDisposed()) strays += own.length;
    else if (!part.maskGroups) strays += cageOf(Number(name)).countStrays(own);
  }
  return [
    strays > 0 &&
      `The mesh has changed, and has no edge for ${strays} of your creases. Others may lie on the wrong edges, so reset them.`,
    parts.some(({ maskGroups }) => maskGroups) &&
      'A masked mesh is subdivided without its polygons and creases. Take the mask off to crease it.',
  ].filter((warning) => warning !== false);
}
