import type { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { GroundMesh } from '@babylonjs/core/Meshes/groundMesh.js';
import { DELEGATE, type DrawDelegate } from './drawing-mesh.ts';

/** A ground says how high it is, and which way it faces, at a place in the world. These ask its true surface. */
export function groundClass(Base: typeof GroundMesh): typeof GroundMesh {
  return class extends Base {
    declare [DELEGATE]: DrawDelegate;

    override getHeightAtCoordinates(x: number, z: number): number {
      return this[DELEGATE].surfaceAt(this, x, z)?.height ?? this.position.y;
    }

    override getNormalAtCoordinatesToRef(x: number, z: number, result: Vector3): GroundMesh {
      const surface = this[DELEGATE].surfaceAt(this, x, z);
      if (surface) result.copyFrom(surface.normal);
      return this;
    }
  };
}
