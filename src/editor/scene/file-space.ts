/** Where a scene's meshes lie in the opened file, and how long its unit is. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Node } from '@babylonjs/core/node.js';
import { identity, multiply } from '../../core/vector.ts';
import type { SceneInput } from './content.ts';

type Spaces = Pick<SceneInput, 'fileFromWorld' | 'gltfFromWorld' | 'space'>;

const unitNames: Record<number, string> = {
  1e-6: 'µm',
  0.001: 'mm',
  0.01: 'cm',
  0.0254: 'in',
  0.3048: 'ft',
  1: 'm',
};

/** Examples have none. */
export const unitNameOf = ({ space }: Spaces): string | undefined => space && unitNames[space.unit];

/** How many of the model's units make one of the editor's world. */
export const unitsPerWorld = ({ fileFromWorld: { m } }: Spaces): number => Math.hypot(m[0], m[1], m[2]);

/** The way through the editor's world adds rounding errors, so an opened model's own nodes are used if they agree with it. */
export function gltfFromObjectOf(mesh: Mesh, { gltfFromWorld }: Spaces): number[] {
  const throughWorld = multiply(gltfFromWorld.m, mesh.computeWorldMatrix(true).m);
  let own = identity;
  // The last two are the model's root, and the node with which the editor places it.
  for (let node: Node = mesh; node instanceof TransformNode && node.parent?.parent; node = node.parent) {
    const turn = node.rotationQuaternion ?? node.rotation.toQuaternion();
    own = multiply(Matrix.Compose(node.scaling, turn, node.position).m, own);
  }
  const tolerance = 1e-5 * Math.max(...[...throughWorld, ...gltfFromWorld.m].map(Math.abs));
  return throughWorld.every((value, at) => Math.abs(value - own[at]) < tolerance) ? [...own] : throughWorld;
}

/** For a mesh that its file does not move, it is exactly the identity, so that a vertex that is not displaced keeps its bits. */
export function fileFromObjectOf(mesh: Mesh, spaces: Spaces): number[] {
  const turn = Matrix.Invert(spaces.gltfFromWorld).multiply(spaces.fileFromWorld).m;
  const fileFromGltf = identity.map((value, at) => (at < 12 ? Math.round(turn[at]) : value));
  const matrix = multiply(fileFromGltf, gltfFromObjectOf(mesh, spaces));
  const isUnturned = identity.every((value, at) => at >= 12 || Math.abs(matrix[at] - value) < 1e-6);
  return isUnturned ? [...identity.slice(0, 12), ...matrix.slice(12)] : matrix;
}
