import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { type Corner, createGridMesh } from './grid.ts';

export interface KnotOptions {
  /** Quads along the tube, and round it. */
  segments: number;
  sides: number;
  tubeRadius: number;
}

const STEPS_PER_SEGMENT = 32;

function trefoilAt(turn: number): Vector3 {
  const angle = 2 * Math.PI * turn;
  const reach = 0.76 + 0.38 * Math.cos(3 * angle);
  return new Vector3(reach * Math.sin(2 * angle), reach * Math.cos(2 * angle), 0.36 * Math.sin(3 * angle));
}

/** A place on the tube's centre line. */
interface Station {
  centre: Vector3;
  forward: Vector3;
  side: Vector3;
  distance: number;
}

/** Carries a frame once along the curve without turning it, so that the maps are not sheared. */
function followTrefoil(steps: number): Station[] {
  const stations: Station[] = [];
  for (let step = 0; step <= steps; step++) {
    const last = stations.at(-1);
    const centre = trefoilAt(step / steps);
    const forward = trefoilAt((step + 1) / steps)
      .subtract(trefoilAt((step - 1) / steps))
      .normalize();
    const side = forward
      .cross(last?.side ?? Vector3.Up())
      .cross(forward)
      .normalize();
    const distance = last ? last.distance + Vector3.Distance(last.centre, centre) : 0;
    stations.push({ centre, forward, side, distance });
  }
  return stations;
}

/** A trefoil knot with smooth normals. The maps go once round its tube, and repeat along it. */
export function createKnot(name: string, { segments, sides, tubeRadius }: KnotOptions, scene: Scene): Mesh {
  const stations = followTrefoil(segments * STEPS_PER_SEGMENT);
  const [first, last] = [stations[0], stations[stations.length - 1]];
  const tiles = Math.round(last.distance / (2 * Math.PI * tubeRadius));
  // The frame comes back turned. Undoing that a little at a time closes the tube.
  const twist = Math.atan2(first.side.dot(last.side.cross(last.forward)), first.side.dot(last.side));

  const cornerAt = (column: number, row: number): Corner => {
    const { centre, forward, side, distance } = stations[row * STEPS_PER_SEGMENT];
    const along = distance / last.distance;
    const angle = (2 * Math.PI * column) / sides + twist * along;
    const normal = side.scale(Math.cos(angle)).add(side.cross(forward).scale(Math.sin(angle)));
    return {
      position: centre.add(normal.scale(tubeRadius)).asArray(),
      normal: normal.asArray(),
      uv: [column / sides, tiles * along],
    };
  };
  return createGridMesh(name, [{ columns: sides, rows: segments, cornerAt }], scene);
}
