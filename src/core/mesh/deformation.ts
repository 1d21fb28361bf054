/** A mesh's skin and morph targets, for each control. */
import { checkFiniteArray, refuse } from '../checks.ts';
import type { Bounds, MeshData } from '../types.ts';
import { length, vec3At } from '../vector.ts';
import { CONTROL } from './controls.ts';
import type { Creases } from './creases.ts';
import { measureFaces, smoothNormals } from './faces.ts';
import type { Topology } from './sites.ts';
import { boundsOf } from './weld.ts';

/** In floats, as in `Influences` in gpu/passes/deform.wgsl. */
export const INFLUENCES = { count: 8, weights: 8, stride: 16 } as const;
const MAX_JOINTS = 65_536;

export interface Deformation {
  /** Empty without a skin. Weights sum to 1, or are all 0. */
  influences: Float32Array<ArrayBuffer>;
  /** Target by target, what it adds to each control. */
  morphs: Float32Array<ArrayBuffer>;
  /** For each joint, the rest box of the points that it moves. */
  jointBounds: (Bounds | undefined)[];
  /** Whether the skin leaves some points where they are. */
  hasUnskinned: boolean;
  /** For each target, the farthest that it moves a point. */
  morphReach: number[];
}

export function validateDeformation({ skin, morphs = [], positions }: MeshData): void {
  const vertexCount = positions.length / 3;
  if (skin) {
    const count = (skin.joints?.length === 8 * vertexCount ? 8 : 4) * vertexCount;
    for (const key of ['joints', 'weights'] as const) checkFiniteArray(`mesh.skin.${key}`, skin[key], count);
    for (let k = 0; k < count; k++) {
      const joint = skin.joints[k];
      if (joint >>> 0 !== joint || joint >= MAX_JOINTS)
        refuse(`mesh.skin.joints[${k}]`, `is ${joint}`, `Use a whole number below ${MAX_JOINTS}`);
    }
  }
  morphs.forEach((target, i) => {
    checkFiniteArray(`mesh.morphs[${i}].positions`, target.positions, 3 * vertexCount);
    if (target.normals) checkFiniteArray(`mesh.morphs[${i}].normals`, target.normals, 3 * vertexCount);
  });
}

function gatherSkin(
  { skin, positions }: MeshData,
  vertices: Uint32Array,
): Pick<Deformation, 'influences' | 'jointBounds' | 'hasUnskinned'> {
  const influences = new Float32Array(skin ? INFLUENCES.stride * vertices.length : 0);
  const moved: number[][] = [];
  let hasUnskinned = !skin;
  const width = skin ? (3 * skin.joints.length) / positions.length : 0;
  for (let control = 0; skin && control < vertices.length; control++) {
    const first = width * vertices[control];
    let sum = 0;
    for (let k = 0; k < width; k++) sum += Math.max(skin.weights[first + k], 0);
    hasUnskinned ||= sum === 0;
    for (let k = 0; k < width; k++) {
      if (skin.weights[first + k] <= 0) continue;
      influences[INFLUENCES.stride * control + k] = skin.joints[first + k];
      influences[INFLUENCES.stride * control + INFLUENCES.weights + k] = skin.weights[first + k] / sum;
      (moved[skin.joints[first + k]] ??= []).push(vertices[control]);
    }
  }
  return {
    influences,
    hasUnskinned,
    jointBounds: Array.from(moved, (points) => points && boundsOf(positions, points)),
  };
}

/** For each control, how the mean normal of its faces turns when the points move. */
function normalTurns(mesh: MeshData, { controls, corners }: Topology, moves: Float32Array): Float32Array {
  const slots = Int32Array.from(controls.ofPatches);
  const sign = mesh.frontFace === 'cw' ? -1 : 1;
  const [before, after] = [mesh.positions, mesh.positions.map((value, i) => value + moves[i])].map(
    (positions) => smoothNormals(measureFaces(positions, corners), slots, controls.count),
  );
  return after.map((value, i) => sign * (value - before[i]));
}

function writeTarget(
  into: Float32Array,
  mesh: MeshData,
  topology: Topology,
  creases: Creases,
  vertices: Uint32Array,
  index: number,
): void {
  const { controls, corners, faces } = topology;
  const { stride, normal } = CONTROL;
  const target = mesh.morphs![index];
  const turns = target.normals ? undefined : normalTurns(mesh, topology, target.positions);
  vertices.forEach((vertex, control) => {
    into.set(vec3At(target.positions, 3 * vertex), stride * control);
    if (control < controls.count)
      into.set(
        turns ? vec3At(turns, 3 * control) : vec3At(target.normals!, 3 * vertex),
        stride * control + normal,
      );
  });

  // A welded direction is a sum of normals, scaled to unit length. Its change is the same sum of theirs.
  const sizes = new Float32Array(vertices.length);
  corners.forEach((corner, slot) => {
    const [direction, own] = [creases.directions[corner], controls.ofPatches[slot]];
    for (let at = normal; direction >= 0 && at < normal + 3; at++) {
      into[stride * direction + at] += faces.angles[slot] * into[stride * own + at];
      sizes[direction] +=
        faces.angles[slot] * creases.controls[stride * own + at] * creases.controls[stride * direction + at];
    }
  });
  for (let control = controls.count; control < vertices.length; control++) {
    for (let at = normal; at < normal + 3; at++)
      into[stride * control + at] /= Math.max(sizes[control], 1e-3);
  }
}

export function gatherDeformation(
  mesh: MeshData,
  topology: Topology,
  creases: Creases,
): Deformation | undefined {
  const { skin, morphs: targets = [] } = mesh;
  if (!skin && targets.length === 0) return undefined;
  const vertices = new Uint32Array(creases.controls.length / CONTROL.stride);
  vertices.set(topology.controls.vertices);
  creases.directions.forEach((control, vertex) => control >= 0 && (vertices[control] = vertex));

  const size = creases.controls.length;
  const morphs = new Float32Array(targets.length * size);
  targets.forEach((_, index) =>
    writeTarget(morphs.subarray(index * size, (index + 1) * size), mesh, topology, creases, vertices, index),
  );
  return {
    ...gatherSkin(mesh, vertices),
    morphs,
    morphReach: targets.map((target) =>
      vertices.reduce((most, vertex) => Math.max(most, length(vec3At(target.positions, 3 * vertex))), 0),
    ),
  };
}
