/** Parts as CAD programs write them, in millimetres with Z up. A part is a list of triangles, each of three points. */
import earcut from 'earcut';
import { readModel } from '../../src/io/index.ts';

export const reversed = (part) => part.map((corners) => corners.toReversed());
export const moved = (part, move) => part.map((corners) => corners.map(move));
export const shifted = (part, by) => moved(part, (point) => point.map((value, axis) => value + by[axis]));

/** About X, and then about Z. */
export function turned(part, tilt, spin = 0) {
  const turn = (a, b, by) => [a * Math.cos(by) - b * Math.sin(by), a * Math.sin(by) + b * Math.cos(by)];
  return moved(part, ([x, y, z]) => {
    const [depth, height] = turn(y, z, tilt);
    return [...turn(x, depth, spin), height];
  });
}

export const circle = (radius, sides, [x, y] = [0, 0]) =>
  Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides).map((angle) => [
    x + radius * Math.cos(angle),
    y + radius * Math.sin(angle),
  ]);

export const rectangle = (width, depth) => [
  [0, 0],
  [width, 0],
  [width, depth],
  [0, depth],
];

/** Turns a profile of radii and heights around Z. It starts and ends on the axis, where it makes fans. */
export function lathe(profile, sides) {
  const rings = profile.map(([radius, z]) => circle(radius, sides).map((point) => [...point, z]));
  return rings.slice(1).flatMap((ring, row) =>
    ring.flatMap((d, i) => {
      const [a, b, c] = [rings[row][i], rings[row][(i + 1) % sides], ring[(i + 1) % sides]];
      return [profile[row][0] > 0 && [a, b, c], profile[row + 1][0] > 0 && [a, c, d]].filter(Boolean);
    }),
  );
}

export const rod = (radius, height, sides = 48) =>
  lathe(
    [
      [0, 0],
      [radius, 0],
      [radius, height],
      [0, height],
    ],
    sides,
  );

export const cup = (radius = 40, height = 90, wall = 2, sides = 64) =>
  lathe(
    [
      [0, 0],
      [radius, 0],
      [radius, height],
      [radius - wall, height],
      [radius - wall, wall],
      [0, wall],
    ],
    sides,
  );

/** A face at Z = 0. The outline and the holes all run counter-clockwise. */
export function face(outline, holes = []) {
  const points = [outline, ...holes].flat();
  let first = 0;
  const ears = earcut(
    points.flat(),
    [outline, ...holes].slice(0, -1).map((ring) => (first += ring.length)),
  );
  return Array.from({ length: ears.length / 3 }, (_, i) =>
    ears.slice(3 * i, 3 * i + 3).map((at) => [...points[at], 0]),
  );
}

export function plate(outline, thickness, holes = []) {
  const walls = [outline, ...holes.map((hole) => hole.toReversed())].flatMap((ring) =>
    ring.flatMap((a, i) => {
      const b = ring[(i + 1) % ring.length];
      return [
        [
          [...a, 0],
          [...b, 0],
          [...b, thickness],
        ],
        [
          [...a, 0],
          [...b, thickness],
          [...a, thickness],
        ],
      ];
    }),
  );
  return [...reversed(face(outline, holes)), ...shifted(face(outline, holes), [0, 0, thickness]), ...walls];
}

export const cube = (side, at = [0, 0, 0]) => shifted(plate(rectangle(side, side), side), at);

export function stlOf(part) {
  const bytes = Buffer.alloc(84 + 50 * part.length);
  bytes.writeUInt32LE(part.length, 80);
  part.forEach((corners, facet) =>
    corners.flat().forEach((value, i) => bytes.writeFloatLE(value, 96 + 50 * facet + 4 * i)),
  );
  return new File([bytes], 'part.stl');
}

export const open = (part) => readModel(stlOf(part));

/** The part as it is, without what opening would do to it. */
export function asModel(part) {
  const indices = new Uint32Array(3 * part.length).map((_, slot) => slot);
  const mesh = {
    name: 'part',
    positions: Float32Array.from(part.flat(2)),
    indices,
    groupSizes: [part.length],
    materials: [],
  };
  return { name: 'part', unit: 0.001, up: 'z', meshes: [mesh], materials: [], images: [] };
}

export function volumeOf({ meshes }) {
  let volume = 0;
  for (const { positions, indices } of meshes) {
    for (let slot = 0; slot < indices.length; slot += 3) {
      const at = (corner, axis) => positions[3 * indices[slot + corner] + (axis % 3)];
      for (let k = 0; k < 3; k++)
        volume += at(0, k) * (at(1, k + 1) * at(2, k + 2) - at(1, k + 2) * at(2, k + 1));
    }
  }
  return volume / 6;
}

/** A cup, a rod, a spire, a plate with holes or a gear, of any proportions, and half of the time askew and off the origin. */
export function randomPart(random, kind = Math.floor(60 * random())) {
  const between = (low, high) => low * (high / low) ** random();
  const sides = () => Math.round(between(6, 200));
  const kinds = [
    () => cup(between(8, 60), between(10, 150), between(0.3, 4), sides()),
    () => rod(between(0.5, 40), between(0.5, 300), sides()),
    () =>
      lathe(
        [
          [0, 0],
          [between(2, 40), 0],
          [between(2, 40), between(1, 9)],
          [0, between(10, 90)],
        ],
        sides(),
      ),
    () => {
      const [width, depth, count] = [between(40, 300), between(4, 200), Math.round(between(1, 6))];
      const holes = Array.from({ length: count }, (_, i) =>
        circle(between(0.02, 0.3) * Math.min(width / count, depth), Math.round(between(6, 64)), [
          ((i + 0.5) * width) / count,
          between(0.35, 0.65) * depth,
        ]),
      );
      return plate(rectangle(width, depth), between(0.4, 10), holes);
    },
    () => {
      const [radius, root] = [between(10, 80), between(0.5, 0.99)];
      const teeth = circle(radius, 4 * Math.round(between(3, 40))).map((point, i) =>
        point.map((value) => (i & 2 ? value : root * value)),
      );
      return plate(teeth, between(0.4, 60), [circle(0.3 * radius, sides())]);
    },
  ];
  const part = kinds[kind % kinds.length]();
  if (random() < 0.5) return part;
  return shifted(turned(part, 3 * random(), 6 * random()), [between(1, 400), between(1, 400), 0]);
}
