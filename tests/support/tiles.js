// Checks tiles against each other from their meshes alone, with no knowledge of how they were joined.
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';

/** A tile's open edges in the world: for each, its two points, with their normals. */
export function outlineOf({ positions, normals, indices }, world) {
  const toNormal = Matrix.Invert(world).transpose();
  const pointAt = (vertex) => ({
    position: Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * vertex), world),
    normal: Vector3.TransformNormal(Vector3.FromArray(normals, 3 * vertex), toNormal).normalize(),
  });
  const { open } = findEdgeFaults({ positions, indices });
  return Array.from({ length: open.length / 2 }, (_, i) => [pointAt(open[2 * i]), pointAt(open[2 * i + 1])]);
}

/**
 * Looks in the other outlines for each open edge whose middle `isShared` by the tile with this index. Returns how many
 * there are, how many have no twin within `slack`, and the greatest angle between twins' normals, in degrees.
 */
export function compareOutlines(outlines, isShared, slack = 2e-5) {
  const found = { edges: 0, unmatched: 0, degrees: 0 };
  const near = (a, b) => a.position.equalsWithEpsilon(b.position, slack);
  const angle = (a, b) => (360 / Math.PI) * Math.asin(Vector3.Distance(a.normal, b.normal) / 2);
  const cellOf = ([a, b]) => Math.round(a.position.add(b.position).dot(new Vector3(1, 1, 2)) / (8 * slack));
  outlines.forEach((outline, index) => {
    const others = new Map();
    for (const edge of outlines.toSpliced(index, 1).flat())
      for (const cell of [-1, 0, 1].map((step) => cellOf(edge) + step))
        others.set(cell, [...(others.get(cell) ?? []), edge]);
    for (const [a, b] of outline) {
      if (!isShared(Vector3.Center(a.position, b.position), index)) continue;
      const angles = [];
      for (const [c, d] of others.get(cellOf([a, b])) ?? []) {
        if (near(a, c) && near(b, d)) angles.push(Math.max(angle(a, c), angle(b, d)));
        if (near(a, d) && near(b, c)) angles.push(Math.max(angle(a, d), angle(b, c)));
      }
      found.edges++;
      if (angles.length === 0) found.unmatched++;
      else found.degrees = Math.max(found.degrees, Math.min(...angles));
    }
  });
  return found;
}
