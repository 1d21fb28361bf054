import type { CageStats } from '../core/types.ts';

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Some cages together, in words. */
export function describeCages(cages: CageStats[]): { faces: string; recovery: string; warning?: string } {
  const sum = (pick: (cage: CageStats) => number): number =>
    cages.reduce((total, cage) => total + pick(cage), 0);
  const [quads, triangles, polygons] = (['quads', 'triangles', 'polygons'] as const).map((key) =>
    sum((cage) => cage[key]),
  );
  const [edges, points] = (['edges', 'points'] as const).map((key) => sum((cage) => cage.nonManifold[key]));
  const [found, left] = (['quads', 'triangles'] as const).map((key) =>
    sum((cage) => (cage.isRecovered ? cage[key] : 0)),
  );
  const recovery =
    found > 0
      ? `${counted(found, 'quad')} recovered from triangles; ${counted(left, 'face')} stayed triangular.`
      : `No quads were found, so the cage keeps its ${counted(left, 'triangle')}.`;
  return {
    faces: counted(quads + triangles + polygons, 'face'),
    recovery: cages.some(({ isRecovered }) => isRecovered)
      ? recovery
      : `As modelled: ${counted(quads, 'quad')}, ${counted(triangles, 'triangle')} and ${counted(polygons, 'larger face')}.`,
    warning:
      edges + points > 0
        ? `The cage is not manifold at ${counted(edges, 'edge')} and ${counted(points, 'other point')}. They are kept sharp.`
        : undefined,
  };
}
