/** The records in the pool, and the kernels that read them. Records point to each other, so they have no WGSL structs. */
import { BORDER, CREASE_COSINE } from '../../borders/rules.ts';
import { Kernel } from '../kernel.ts';
import blend from './blend.wgsl';
import clear from './clear.wgsl';
import fan from './fan.wgsl';
import finish from './finish.wgsl';
import gather from './gather.wgsl';
import pool from './pool.wgsl';
import segments from './segments.wgsl';

/** From each field's length to its offset, in words. */
function record<Field extends string>(lengths: Record<Field, number>): Record<Field | 'size', number> {
  let size = 0;
  const offsets = Object.entries<number>(lengths).map(([name, words]) => [name, (size += words) - words]);
  return { ...Object.fromEntries(offsets), size };
}

const point = /* @__PURE__ */ record({ position: 3, normal: 3, weight: 1 });

export const records = /* @__PURE__ */ (() => ({
  point,
  sample: record({ key: 1, point: point.size }),
  /** One side's part in a node. */
  end: record({ tile: 1, facing: 3, point: point.size }),
  /** The records of its sides follow it. `nodes` has two words for each end: where its list of ends is, and how long. */
  border: record({ sideCount: 1, keys: 1, count: 1, nodes: 1 }),
  side: record({ samples: 1, count: 1, capacity: 1, crowded: 1, room: 1, ends: 1, endCount: 1, points: 1 }),
  span: record({ border: 1, side: 1, stretch: 1, from: 1, to: 1, scale: 1, isReversed: 1, isOnRim: 1 }),
  /** For each corner, the span that ends there times 2, plus 1 at its `to`. For each edge, its spans. */
  patch: record({ number: 1, nodes: 3, spans: 3, spanCounts: 3 }),
  addition: record({ ends: 2, share: 1, triangle: 1, group: 1 }),
  tile: record({
    linear: 9,
    inverseRows: 9,
    origin: 3,
    originRest: 3,
    quantum: 1,
    patches: 1,
    patchCount: 1,
    additions: 1,
    room: 1,
    added: 1,
  }),
}))();

/** The pool begins with a count, and a ring of this many sides that are running out of room, with their counts. */
export const CROWDED_LIMIT = 256;
export const HEADER_WORDS = 1 + 2 * CROWDED_LIMIT;

export type BorderKernels = Record<'clear' | 'gather' | 'blend' | 'fan' | 'finish', Kernel>;

const made = new WeakMap<GPUDevice, BorderKernels>();

/** They are compiled as they first run, so that not even the first frame has a crack. */
export function borderKernels(device: GPUDevice): BorderKernels {
  if (made.has(device)) return made.get(device)!;
  const offsets = Object.entries(records).flatMap(([name, fields]) =>
    Object.entries(fields).map(([field, offset]) => [`${name}_${field}`.toUpperCase(), offset]),
  );
  const constants = [
    ...[...offsets, ...Object.entries({ ...BORDER, CROWDED_LIMIT })].map(
      ([name, value]) => `const ${name} = ${value}u;`,
    ),
    `const CREASE_COSINE = ${CREASE_COSINE}f;`,
  ];
  const modules = { pool: [pool, ...constants].join('\n'), segments };
  const kernels = Object.entries({ clear, gather, blend, fan, finish }).map(([name, source]) => [
    name,
    new Kernel(device, `borders ${name}`, source, undefined, modules),
  ]);
  return made.set(device, Object.fromEntries(kernels)).get(device)!;
}
