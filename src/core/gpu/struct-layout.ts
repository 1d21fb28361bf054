/** A WGSL struct's memory layout, as the build exports it in `structs` from each .wgsl file of src/core. */
export interface Struct {
  size: number;
  /** Offsets and lengths are in 32-bit words. A length includes any padding, as between a mat3x3's columns. */
  fields: Record<string, [offset: number, length: number, scalar: keyof typeof arrayTypes]>;
}

export type StructValues = Record<string, number | boolean | ArrayLike<number> | undefined>;

const arrayTypes = { f: Float32Array, i: Int32Array, u: Uint32Array };

/** Reads and writes a struct's fields by name: in a buffer of its own, or as element `index` of an array. */
export class StructLayout {
  /** Also the stride of an array of them. */
  readonly byteLength: number;

  constructor(private readonly struct: Struct) {
    this.byteLength = struct.size;
  }

  /** Fields that are left out keep their bytes. `undefined` is written as 0. */
  write(values: StructValues, bytes = new ArrayBuffer(this.byteLength), index = 0): ArrayBuffer {
    const [at, words] = [index * this.byteLength, this.byteLength / 4];
    const integers = new Uint32Array(bytes, at, words);
    const floats = new Float32Array(bytes, at, words);
    for (const name in values) {
      const [offset, , scalar] = this.struct.fields[name];
      const [target, value] = [scalar === 'f' ? floats : integers, values[name]];
      if (typeof value === 'object') target.set(value, offset);
      else target[offset] = Number(value ?? 0);
    }
    return bytes;
  }

  /** In 32-bit words from the struct's start, for code that cannot afford `read` and `write`. */
  offsetOf(name: string): number {
    return this.struct.fields[name][0];
  }

  read(bytes: ArrayBuffer, name: string, index = 0): number[] {
    const [offset, length, scalar] = this.struct.fields[name];
    return [...new arrayTypes[scalar](bytes, index * this.byteLength + 4 * offset, length)];
  }
}
