import type { Collider } from '@babylonjs/core/Collisions/collider.js';
import type { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Vec3 } from '../../core/vector.ts';
import { currentWorld } from './engine.ts';

/** One step of a collider, in the space where it is a sphere of radius 1. */
export interface Sweep {
  /** From the mesh's object space. */
  matrix: number[];
  start: Vec3;
  move: Vec3;
}

export interface Collidable {
  trianglesNear(sweep: Sweep, world: Matrix): Vector3[];
}

/** Has Babylon test a collider against the surface's triangles, as it would against the mesh's own. */
export function collideWithSurface(mesh: AbstractMesh, surface: Collidable, collider: Collider): void {
  const world = currentWorld(mesh);
  const radii = [...collider._radius.asArray(), 1];
  const sweep = {
    matrix: Array.from(world.m, (value, i) => value / radii[i % 4]),
    start: collider['_basePoint'].asArray(),
    move: collider['_velocity'].asArray(),
  };
  const points = surface.trianglesNear(sweep, world);
  const isTwoSided = Boolean(mesh.subMeshes[0]?.getMaterial());
  collider._collide([], points, [], 0, 0, 0, isTwoSided, mesh, mesh._shouldConvertRHS());
}
