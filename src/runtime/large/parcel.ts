/** Sending a large mesh to a worker would copy all of it in one task. So it is copied in slices, and the copy is transferred. */
import { inSlices } from '../slices.ts';

export const SLICE_BYTES = 2 ** 20;

type Values = Uint8Array<ArrayBuffer>;

/** Puts `replace` of each typed array in its place, in a copy of the objects that hold them. */
function withArrays<Value>(value: Value, replace: (values: Values) => Values): Value {
  if (ArrayBuffer.isView(value)) return replace(value as unknown as Values) as Value;
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) return value.map((each) => withArrays(each, replace)) as Value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, withArrays(each, replace)]),
  ) as Value;
}

/** The buffers of all typed arrays within a value. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  withArrays(value, (values) => (buffers.add(values.buffer), values));
  return [...buffers];
}

export async function copyInSlices<Value>(value: Value): Promise<Value> {
  const arrays = new Set<Values>();
  const held = withArrays(value, (values) => (arrays.add(values), values));
  const copies = new Map<Values, Values>();
  function* steps(): Generator<void> {
    for (const from of arrays) {
      // Allocating takes time too, so each array waits for its turn.
      const to = new (from.constructor as Uint8ArrayConstructor)(from.length);
      copies.set(from, to);
      const step = SLICE_BYTES / from.BYTES_PER_ELEMENT;
      for (let at = 0; at < from.length; at += step) yield to.set(from.subarray(at, at + step), at);
    }
  }
  await inSlices(steps());
  return withArrays(held, (values) => copies.get(values)!);
}
