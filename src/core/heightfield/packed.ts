/**
 * A map's floats as compact text, with no loss. Heights from an image have few distinct values, so each becomes its
 * rank among them. Each rank is stored as its step from the last, with the bytes of equal weight together, and deflated.
 */
const MOST_LEVELS = 2 ** 16;
/** `String.fromCharCode` takes only so many arguments. */
const CHUNK = 2 ** 13;

const through = async (bytes: Uint8Array<ArrayBuffer>, stream: GenericTransformStream): Promise<Uint8Array> =>
  new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());

/** The bits of the distinct values, lowest first. There are none if they are too many to help. */
function levelsOf(bits: Uint32Array): Uint32Array {
  const found = new Set<number>();
  for (let i = 0; i < bits.length; i++) if (found.add(bits[i]).size > MOST_LEVELS) return new Uint32Array();
  return new Uint32Array(new Float32Array(Uint32Array.from(found).buffer).sort().buffer);
}

export async function packFloats(values: ArrayLike<number>): Promise<string> {
  const bits = new Uint32Array(new Float32Array(values).buffer);
  const levels = levelsOf(bits);
  const ranks = new Map(Array.from(levels, (level, rank) => [level, rank]));
  const words = new Uint32Array(1 + levels.length + bits.length);
  words[0] = levels.length;
  words.set(levels, 1);
  words.set(levels.length > 0 ? bits.map((value) => ranks.get(value)!) : bits, 1 + levels.length);

  const planes = new Uint8Array(4 * words.length);
  for (let i = 0; i < words.length; i++) {
    const step = (words[i] - (i > 0 ? words[i - 1] : 0)) | 0;
    // The sign goes to the lowest bit, so that a small step has high bytes of 0.
    const folded = (step << 1) ^ (step >> 31);
    for (let k = 0; k < 4; k++) planes[k * words.length + i] = folded >>> (8 * k);
  }
  const bytes = await through(planes, new CompressionStream('deflate'));
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK)
    text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(text);
}

export async function unpackFloats(text: string): Promise<Float32Array> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const planes = await through(bytes, new DecompressionStream('deflate'));
  const words = new Uint32Array(planes.length / 4);
  for (let i = 0; i < words.length; i++) {
    let folded = 0;
    for (let k = 0; k < 4; k++) folded |= planes[k * words.length + i] << (8 * k);
    words[i] = (i > 0 ? words[i - 1] : 0) + ((folded >>> 1) ^ -(folded & 1));
  }
  const stored = words.slice(1 + words[0]);
  return new Float32Array((words[0] > 0 ? stored.map((rank) => words[1 + rank]) : stored).buffer);
}
