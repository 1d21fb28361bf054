import {
  BaseDecoder,
  fromArrayBuffer,
  getDecoder,
  type GeoTIFF,
  type GeoTIFFImage,
  type Pool,
} from 'geotiff';
import { georeferenceOfTags } from './georeference.ts';
import { UnsupportedImage, upright } from './pixels.ts';
import type { Georeference, OpenImage, Pixels, Samples } from './pixels.ts';

const Photometric = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3 };
const SampleFormat = { unsigned: 1, signed: 2, float: 3 };
const Predictor = { none: 1, differences: 2 };
const LZW = 5;
/** None, LZW, JPEG, Deflate, PackBits, Deflate's old number, LERC, Zstandard and WebP. */
const COMPRESSIONS = [1, LZW, 7, 8, 32_773, 32_946, 34_887, 50_000, 50_001];
/** The bit of NewSubfileType that marks a thumbnail or an overview. */
const REDUCED = 1;
/** A damaged list of images may run in a circle. */
const MOST_IMAGES = 32;
const LzwCode = { clear: 256, end: 257, first: 258 };

/** TIFF 6.0, section 13. geotiff's own decoder fills the memory when a damaged code refers to itself. */
function decodeLzw(input: Uint8Array, capacity: number): ArrayBuffer {
  const output = new Uint8Array(capacity);
  // A table entry is a string that was written before, and the byte that followed it.
  let starts: number[] = [];
  let to = 0;
  for (let bit = 0; to < capacity;) {
    const width = Math.min(32 - Math.clz32(LzwCode.first + starts.length), 12);
    if (bit + width > 8 * input.length) break;
    const at = Math.floor(bit / 8);
    const window = (input[at] << 16) | (input[at + 1] << 8) | input[at + 2];
    const code = (window >> (24 - width - (bit % 8))) & ((1 << width) - 1);
    bit += width;
    if (code === LzwCode.end) break;
    if (code === LzwCode.clear) {
      starts = [];
      continue;
    }
    const entry = code - LzwCode.first;
    if (entry >= starts.length) throw new Error('An LZW code is not in the table');
    starts.push(to);
    if (entry < 0) output[to++] = code;
    else for (let from = starts[entry]; from <= starts[entry + 1]; from++) output[to++] = output[from];
  }
  return output.buffer.slice(0, to);
}

function swapBytes(block: ArrayBufferLike, size: number): ArrayBufferLike {
  const bytes = new Uint8Array(block);
  for (let first = 0; first + size <= bytes.length; first += size) {
    for (let low = first, high = first + size - 1; low < high; low++, high--) {
      [bytes[low], bytes[high]] = [bytes[high], bytes[low]];
    }
  }
  return block;
}

/** Decodes strips and tiles. geotiff undoes a predictor as if every file were little-endian, and not all are. */
function blockDecoder(image: GeoTIFFImage): Pool {
  const size = image.getSampleByteSize(0);
  const capacity = image.getTileWidth() * image.getTileHeight() * image.getBytesPerPixel();
  const bindParameters: Pool['bindParameters'] = (compression, parameters) => ({
    async decode(buffer) {
      const block =
        compression === LZW
          ? decodeLzw(new Uint8Array(buffer), capacity)
          : await (await getDecoder(compression, parameters)).decodeBlock(buffer);
      const swaps = !image.littleEndian && parameters.predictor !== Predictor.none;
      if (swaps && parameters.predictor === Predictor.differences) swapBytes(block, size);
      const predictor = Object.assign(new BaseDecoder(parameters), { decodeBlock: () => block });
      const samples = await predictor.decode(block);
      return swaps ? swapBytes(samples, size) : samples;
    },
  });
  return { bindParameters } as Pool;
}

/** geotiff starts on every block at once and trusts the tags, so damaged ones could keep it busy for good. */
async function checkLayout(image: GeoTIFFImage): Promise<void> {
  const offsets = await image.fileDirectory.loadValue(image.isTiled ? 'TileOffsets' : 'StripOffsets');
  const across = Math.ceil(image.getWidth() / image.getTileWidth());
  const down = Math.ceil(image.getHeight() / image.getTileHeight());
  if (!(across * down <= offsets!.length)) throw new Error('Strips or tiles are missing');
  const bits = Array.from((await image.fileDirectory.loadValue('BitsPerSample')) ?? []);
  if (bits.length === 0)
    throw new UnsupportedImage('it is only black and white, which is not supported. Export it as grey.');
  const bands = image.getSamplesPerPixel();
  if (!(bands > 0 && bits.length >= bands && bits.every((count) => count > 0 && count === bits[0])))
    throw new Error('The samples have no one size');
}

function checkSupported(image: GeoTIFFImage, photometric: number): void {
  const compression = Number(image.fileDirectory.getValue('Compression') ?? 1);
  if (!COMPRESSIONS.includes(compression))
    throw new UnsupportedImage(
      `it uses compression method ${compression}, which is not supported. Export it with LZW or Deflate.`,
    );
  const bits = image.getBitsPerSample();
  const isUnsigned = image.getSampleFormat() === SampleFormat.unsigned;
  const isPacked = isUnsigned && bits < (image.littleEndian ? 16 : 8);
  const isDouble = image.getSampleFormat() === SampleFormat.float && bits === 64;
  if (!isPacked && !isDouble && ![8, 16, 32].includes(bits))
    throw new UnsupportedImage(
      `its samples have ${bits} bits, which is not supported. Export it with 16 or 32.`,
    );
  if (photometric > Photometric.palette && bits !== 8)
    throw new UnsupportedImage(
      `its colour space is not supported at ${bits} bits. Export it as grey or RGB.`,
    );
}

async function readPixels(image: GeoTIFFImage): Promise<Pixels> {
  const size = { width: image.getWidth(), height: image.getHeight() };
  const photometric = Number(
    image.fileDirectory.getValue('PhotometricInterpretation') ?? Photometric.blackIsZero,
  );
  await checkLayout(image);
  checkSupported(image, photometric);
  const options = { interleave: true, pool: blockDecoder(image) } as const;
  if (photometric > Photometric.rgb)
    return { ...size, channels: 3, data: await image.readRGB(options), sampleType: 'unsigned', white: 255 };

  const format = image.getSampleFormat();
  const sampleType =
    format === SampleFormat.float ? 'float' : format === SampleFormat.signed ? 'signed' : 'unsigned';
  const white =
    sampleType === 'float' ? 1 : 2 ** (image.getBitsPerSample() - Number(sampleType === 'signed')) - 1;
  const bands = image.getSamplesPerPixel();
  const samples = [0, 1, 2, 3].slice(0, bands);
  const remarks = bands > 4 ? [`has ${bands} bands, of which the first four are read.`] : [];
  let data: Samples = await image.readRasters({ ...options, samples });
  // The tag is text, and has more digits than a 32-bit float.
  let noData = image.getGDALNoData() ?? undefined;
  if (noData !== undefined && data instanceof Float32Array) noData = Math.fround(noData);
  if (photometric === Photometric.whiteIsZero) {
    data = Float64Array.from(data, (sample, i) => (i % samples.length === 0 ? white - sample : sample));
    if (noData !== undefined) noData = white - noData;
  }
  return { ...size, channels: samples.length, data, sampleType, white, noData, remarks };
}

/** The images that are not smaller copies of another. A scanner or a camera may put its thumbnail first. */
async function fullImages(tiff: GeoTIFF): Promise<GeoTIFFImage[]> {
  const images = [await tiff.getImage()];
  while (images.length < MOST_IMAGES && images.at(-1)!.fileDirectory.nextIFDByteOffset !== 0) {
    // Damage to a later image leaves the earlier ones whole.
    const next = await tiff.getImage(images.length).catch(() => undefined);
    if (!next) break;
    images.push(next);
  }
  const full = images.filter(
    ({ fileDirectory }) => !(Number(fileDirectory.getValue('NewSubfileType')) & REDUCED),
  );
  return full.length > 0 ? full : images;
}

async function readGeoreference(image: GeoTIFFImage): Promise<Georeference | undefined> {
  const { fileDirectory } = image;
  return georeferenceOfTags(
    { width: image.getWidth(), height: image.getHeight() },
    {
      pixelScale: await fileDirectory.loadValue('ModelPixelScale'),
      tiepoint: await fileDirectory.loadValue('ModelTiepoint'),
      transformation: await fileDirectory.loadValue('ModelTransformation'),
      keys: image.getGeoKeys() ?? {},
    },
  );
}

export async function openTiff({ buffer }: Uint8Array<ArrayBuffer>): Promise<OpenImage> {
  const [image, another] = await fullImages(await fromArrayBuffer(buffer));
  const orientation = Number((await image.fileDirectory.loadValue('Orientation')) ?? 1);
  async function decode(): Promise<Pixels> {
    const { remarks = [], ...pixels } = upright(await readPixels(image), orientation);
    if (another) remarks.push('holds several images, of which the first is read.');
    // Damaged tags leave the pixels whole, and the ground's size is then unknown.
    const georeference = await readGeoreference(image).catch(() => undefined);
    if (pixels.width !== image.getWidth()) georeference?.spacing.reverse();
    return { ...pixels, remarks, ...(georeference && { georeference }) };
  }
  return { width: image.getWidth(), height: image.getHeight(), decode };
}
