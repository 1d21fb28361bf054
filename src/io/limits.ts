/** What the editor opens at most. docs/models.md states the same figures. */
export const limits = {
  /** Of one file. */
  bytes: 500_000_000,
  /** Of one model, counting each copy of a mesh. */
  triangles: 4_000_000,
  /** Of one baked model. */
  bakedTriangles: 40_000_000,
  /** Of one image: 16,384 × 8,192. */
  pixels: 2 ** 27,
  /** Of all files in one zip. */
  unpackedBytes: 1_000_000_000,
};

const count = (value: number): string => value.toLocaleString('en');
const megabytes = (bytes: number): string => `${count(Math.ceil(bytes / 1e6))} MB`;

// The messages continue "Cannot open NAME: ".

export function checkBytes({ size }: { size: number }): void {
  if (size === 0) throw new Error('it is empty.');
  if (size > limits.bytes)
    throw new Error(`it has ${megabytes(size)}, and the limit is ${megabytes(limits.bytes)}.`);
}

export function checkTriangles(triangles: number): void {
  if (triangles <= limits.triangles) return;
  throw new Error(
    `it has at least ${count(triangles)} triangles, and the limit is ${count(limits.triangles)}. Simplify it first.`,
  );
}

export function checkPixels(width: number, height: number): void {
  if (width * height <= limits.pixels) return;
  throw new Error(
    `it has ${count(width)} × ${count(height)} pixels, and the limit is ${count(limits.pixels)} in all. Scale it down.`,
  );
}

export function checkUnpackedBytes(bytes: number): void {
  if (bytes <= limits.unpackedBytes) return;
  throw new Error(
    `it unpacks to ${megabytes(bytes)}, and the limit is ${megabytes(limits.unpackedBytes)}. Unpack it, and open what you need.`,
  );
}
