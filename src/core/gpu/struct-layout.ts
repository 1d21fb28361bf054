const wordCounts: Record<string, number> = { vec2: 2, vec4: 4, mat4x4: 16 };

interface Field {
  /** In 32-bit words. */
  offset: number;
  length: number;
  isFloat: boolean;
}

/** The host's view of a WGSL struct of scalars, vec2, vec4, mat4x4 and arrays of scalars, read from its source. */
export class StructLayout {
  readonly byteLength: number;
  private readonly fields = new Map<string, Field>();

  constructor(wgsl: string, name: string) {
    const body = new RegExp(`struct ${name} \\{([^}]*)`).exec(wgsl)![1];
    let end = 0;
    for (const [, field, type] of body.matchAll(/^\s*(\w+): (.+),/gm)) {
      const vectorLength = wordCounts[type.slice(0, -1)] ?? 1;
      const alignment = Math.min(vectorLength, 4);
      const offset = Math.ceil(end / alignment) * alignment;
      const length = Number(/, (\d+)>$/.exec(type)?.[1] ?? vectorLength);
      this.fields.set(field, { offset, length, isFloat: /f(32)?$/.test(type) });
      end = offset + length;
    }
    this.byteLength = 16 * Math.ceil(end / 4);
  }

  /** Fields that are left out are zero. */
  write(values: Record<string, number | boolean | ArrayLike<number> | undefined>): ArrayBuffer {
    const bytes = new ArrayBuffer(this.byteLength);
    const [floats, integers] = [new Float32Array(bytes), new Uint32Array(bytes)];
    for (const [name, value] of Object.entries(values)) {
      const { offset, isFloat } = this.fields.get(name)!;
      (isFloat ? floats : integers).set(typeof value === 'object' ? value : [Number(value ?? 0)], offset);
    }
    return bytes;
  }

  read(bytes: ArrayBuffer, name: string): number[] {
    const { offset, length, isFloat } = this.fields.get(name)!;
    return [...new (isFloat ? Float32Array : Uint32Array)(bytes, 4 * offset, length)];
  }
}
