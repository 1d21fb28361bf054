import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { dropCollapsed, weldAll } from './compact.ts';
import { pickVertices } from './geometry.ts';
import { countTriangles, type Model } from './model.ts';
import { applyTransform } from './transform.ts';

/** An edge is six numbers: its ends, in the file's space. */
export interface ModelCheck {
  triangles: number;
  /** The edges that more triangles run along one way than the other. */
  open: Float32Array;
  /** The edges that more than two triangles share. */
  nonManifold: Float32Array;
}

/** Checks all of a model's meshes together. Only exactly equal positions count as one. */
export function checkModel({ name, meshes }: Model): ModelCheck {
  const solid = dropCollapsed(weldAll(name, meshes.map(applyTransform)));
  const { open, nonManifold } = findEdgeFaults(solid);
  const positions = { width: 3, values: solid.positions };
  return {
    triangles: countTriangles([solid]),
    open: pickVertices(positions, open),
    nonManifold: pickVertices(positions, nonManifold),
  };
}
