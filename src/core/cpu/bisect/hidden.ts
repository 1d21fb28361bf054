/** The detail that can lie between a node's samples. */
import { SAMPLE_SEGMENTS } from '../../bisection/choice.ts';
import { CLAMPED } from '../../heightfield/wrap.ts';
import { mapFromUv, mapPoints } from '../../settings/displacement-space.ts';
import type { ResolvedDisplacement } from '../../settings/resolve.ts';
import type { Vec3 } from '../../vector.ts';
import { edgeLengths } from '../density.ts';
import type { Job } from '../job.ts';
import { errorAt, errorOver, greatestOver } from '../pyramid.ts';
import { texelLengths } from '../shape.ts';
import type { StampField } from '../stamp.ts';
import { longestEdge, type Sampled } from './samples.ts';

/** For samples that cut a node's edges into so many segments. */
type Hidden = (sampled: Sampled, segments: number) => number;

/** What the map can hide between a node's samples, in heights. */
function hiddenInMap(job: Job, displacement: ResolvedDisplacement): Hidden {
  const { map, wrap, mapping, offset } = displacement;
  const [a, b, c, d] = mapFromUv(displacement);
  if (mapping === 'triplanar') {
    const errors = greatestOver(map, wrap, mapPoints(displacement, []));
    const perUnit = Math.max(
      Math.hypot(a * map.width, b * map.height),
      Math.hypot(c * map.width, d * map.height),
    );
    return (sampled, segments) => {
      const texels =
        displacement.units === 'world'
          ? Math.max(...texelLengths(job, sampled))
          : perUnit * longestEdge(sampled.positions);
      return errorAt(errors, texels / segments);
    };
  }
  const points = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0]);
  return ({ uvs }, segments) => {
    for (let k = 0; k < 3; k++) {
      points[k][0] = a * uvs[k][0] + c * uvs[k][1] + offset[0];
      points[k][1] = b * uvs[k][0] + d * uvs[k][1] + offset[1];
    }
    return errorOver(map, wrap, points, longestEdge(points, map.width, map.height) / segments);
  };
}

/** What the map and its mask can hide between a node's samples, along the displacement. */
export function hiddenOffset(job: Job): Hidden {
  const { displacement } = job.settings;
  if (!displacement) return () => 0;
  const [{ mask, scale }, inMap] = [displacement, hiddenInMap(job, displacement)];
  return (sampled, segments) => {
    const { uvs } = sampled;
    const inMask = mask
      ? errorOver(mask, CLAMPED, uvs, longestEdge(uvs, mask.width, mask.height) / segments)
      : 0;
    return Math.abs(scale) * inMap(sampled, segments) + job.view.displacementPadding * inMask;
  };
}

/** What the stamp can hide between a node's samples, in its own units. */
export function hiddenLevel(stamp: StampField, displaced: Vec3[]): number {
  const [depth, bend] = stamp.tracksUnder(displaced);
  const texels = Math.max(...edgeLengths(displaced.map((point) => stamp.texelOf(point)))) / SAMPLE_SEGMENTS;
  return Math.min(2 * depth, bend * texels * Math.max(texels / 2, 1));
}
