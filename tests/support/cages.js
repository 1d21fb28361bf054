/** Cages as `{ points, faces, creases, boundary }`, with `uvs` and `faceUvs` where they have any. */

/** With UVs, each corner is a vertex of its own, as a file's reader would make it. */
export function meshOf({ points, faces, creases = [], uvs, faceUvs }) {
  const corners = faces.flat();
  const vertexOf = (point) => (uvs ? corners.indexOf(point) : point);
  return {
    positions: Float32Array.from((uvs ? corners.map((point) => points[point]) : points).flat()),
    uvs: uvs && Float32Array.from(faceUvs.flat().flatMap((uv) => uvs[uv])),
    indices: uvs ? undefined : Uint32Array.from(corners),
    faceSizes: faces.map((face) => face.length),
    creases: {
      edges: Uint32Array.from(creases.flatMap(([a, b]) => [a, b].map(vertexOf))),
      sharpness: Float32Array.from(creases, ([, , sharpness]) => sharpness),
    },
  };
}

export function prism(sides) {
  const ring = Array.from({ length: sides }, (_, k) => k);
  const at = (k, y) => [Math.cos((2 * Math.PI * k) / sides), y, -Math.sin((2 * Math.PI * k) / sides)];
  return {
    points: [-0.7, 0.7].flatMap((y) => ring.map((k) => at(k, y))),
    faces: [
      ring.toReversed(),
      ring.map((k) => sides + k),
      ...ring.map((k) => [k, (k + 1) % sides, sides + ((k + 1) % sides), sides + k]),
    ],
  };
}

const edgesOf = (face) => face.map((point, k) => [point, face[(k + 1) % face.length]]);

/** A closed prism with faces extruded, poked and cut, and with creases of every kind. */
export function randomCage(random, edits = 3) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const { points, faces } = prism(pick([3, 4, 4, 5, 7]));
  const grown = (point) => points.push(point.map((value) => 1.4 * value)) - 1;
  for (let edit = 0; edit < edits; edit++) {
    const [face] = faces.splice(Math.floor(random() * faces.length), 1);
    const kind = pick(['extrude', 'extrude', 'poke', 'cut']);
    if (kind === 'cut' && face.length > 4) faces.push(face.slice(0, 3), [face[0], ...face.slice(2)]);
    else if (kind === 'poke') {
      const apex = grown(mean(face.map((point) => points[point])));
      faces.push(...edgesOf(face).map((edge) => [...edge, apex]));
    } else {
      const top = face.map((point) => grown(points[point]));
      faces.push(top, ...edgesOf(face).map((edge, k) => [...edge, top[(k + 1) % top.length], top[k]]));
    }
  }
  const creases = faces
    .flatMap(edgesOf)
    .filter(([a, b]) => a < b && random() < 0.3)
    .map((edge) => [...edge, pick([10, 10, 1, 2, Math.fround(4 * random())])]);
  // Two islands of UVs, with a seam between them.
  const islands = faces.map(() => Number(random() < 0.25));
  return {
    points: points.map((point) => point.map((value) => Math.fround(value + 0.2 * random()))),
    faces,
    creases,
    uvs: [...points, ...points].map(() => [Math.fround(random()), Math.fround(random())]),
    faceUvs: faces.map((face, k) => face.map((point) => point + islands[k] * points.length)),
  };
}

const sum = (...terms) =>
  terms[0][1].map((_, axis) => terms.reduce((all, [weight, point]) => all + weight * point[axis], 0));
const mean = (points) => sum(...points.map((point) => [1 / points.length, point]));
const keyOf = (a, b) => Math.min(a, b) * 1e6 + Math.max(a, b);

/** One plain Catmull-Clark step, as DeRose et al. (1998) describe it. Old points keep their numbers. */
export function subdivide({ points, faces, creases = [], boundary }) {
  const given = new Map(creases.map(([a, b, sharpness]) => [keyOf(a, b), sharpness]));
  const centres = faces.map((face) => mean(face.map((point) => points[point])));
  const edges = new Map();
  const around = points.map(() => ({ faces: [], edges: [] }));
  faces.forEach((face, index) => {
    for (const [a, b] of edgesOf(face)) {
      if (!edges.has(keyOf(a, b))) {
        const edge = { a, b, faces: [], point: points.length + faces.length + edges.size };
        edges.set(keyOf(a, b), edge);
        for (const end of [a, b]) around[end].edges.push(edge);
      }
      edges.get(keyOf(a, b)).faces.push(centres[index]);
      around[a].faces.push(centres[index]);
    }
  });
  for (const [key, edge] of edges) edge.sharpness = edge.faces.length === 1 ? 10 : (given.get(key) ?? 0);

  const moved = points.map((point, index) => {
    const { faces: near, edges: spokes } = around[index];
    const isOpen = near.length !== spokes.length;
    if (
      near.length === 0 ||
      (isOpen && (boundary === 'linear' || (boundary === 'corners' && near.length === 1)))
    )
      return point;
    const far = ({ a, b }) => points[a + b - index];
    const by = (sharp) => {
      if (sharp.length > 2) return point;
      if (sharp.length === 2) return sum([0.75, point], [0.25, mean(sharp.map(far))]);
      const n = spokes.length;
      return sum([(n - 2) / n, point], [1 / n, mean(spokes.map(far))], [1 / n, mean(near)]);
    };
    const [now, next] = [0, 1].map((least) => spokes.filter(({ sharpness }) => sharpness > least));
    const ending = now.filter((edge) => !next.includes(edge)).map(({ sharpness }) => [sharpness]);
    const [share] = ending.length > 0 ? mean(ending) : [1];
    return sum([share, by(now)], [1 - share, by(next)]);
  });
  const middles = [...edges.values()].map(({ a, b, faces: sides, sharpness }) => {
    const share = Math.min(sharpness, 1);
    return sum([share, mean([points[a], points[b]])], [1 - share, mean([points[a], points[b], ...sides])]);
  });
  return {
    boundary,
    points: [...moved, ...centres, ...middles],
    faces: faces.flatMap((face, index) => {
      const between = edgesOf(face).map(([a, b]) => edges.get(keyOf(a, b)).point);
      return face.map((point, k) => [point, between[k], points.length + index, between.at(k - 1)]);
    }),
    creases: [...edges.values()]
      .filter(({ sharpness }) => sharpness > 1)
      .flatMap(({ a, b, point, sharpness }) =>
        [a, b].map((end) => [end, point, sharpness >= 10 ? 10 : sharpness - 1]),
      ),
  };
}

/** The limit of some corners of a cage of quads: each is followed alone, with the faces round it, for 24 more steps. */
export function limitsOf(cage, wanted) {
  let [current, numbers] = [cage, wanted];
  for (let step = 0; step < 24; step++) {
    const near = new Set(numbers);
    const faces = current.faces.filter((face) => face.some((point) => near.has(point)));
    const kept = new Map([...new Set(faces.flat())].map((point, k) => [point, k]));
    numbers = numbers.map((point) => kept.get(point));
    current = subdivide({
      boundary: cage.boundary,
      points: [...kept.keys()].map((point) => current.points[point]),
      faces: faces.map((face) => face.map((point) => kept.get(point))),
      creases: current.creases
        .filter(([a, b]) => kept.has(a) && kept.has(b))
        .map(([a, b, s]) => [kept.get(a), kept.get(b), s]),
    });
  }
  return numbers.map((point) => current.points[point]);
}
