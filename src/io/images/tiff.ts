import { BaseDecoder, fromArrayBuffer, getDecoder, type GeoTIFFImage, type Pool } from 'geotiff';
import type { OpenImage } from './decode.ts';
import type { Pixels } from './pixels.ts';

const Photometric = { whiteIsZero: 0, rgb: 2 };
const SampleFormat = { signed: 2, float: 3 };
const Predictor = { none: 1, differences: 2 };

function swapBytes(block: ArrayBufferLike, size: number): ArrayBufferLike {
  const bytes = new Uint8Array(block);
  for (let first = 0; first + size <= bytes.length; first += size) {
    for (let low = first, high = first + size - 1; low < high; low++, high--) {
      [bytes[low], bytes[high]] = [bytes[high], bytes[low]];
    }
  }
  return block;
}

/** geotiff undoes a predictor as if every file were little-endian. Photoshop's "Macintosh" order is not. */
function bigEndianPool(size: number): Pool {
  const bindParameters: Pool['bindParameters'] = (compression, parameters) => ({
    async decode(buffer) {
      const unpacked = await (await getDecoder(compression, parameters)).decodeBlock(buffer);
      const block = parameters.predictor === Predictor.differences ? swapBytes(unpacked, size) : unpacked;
      const predictor = Object.assign(new BaseDecoder(parameters), { decodeBlock: () => block });
      return swapBytes(await predictor.decode(block), size);
    },
  });
  return { bindParameters } as Pool;
}

async function readPixels(image: GeoTIFFImage): Promise<Pixels> {
  const size = { width: image.getWidth(), height: image.getHeight() };
  const photometric = Number(image.fileDirectory.getValue('PhotometricInterpretation') ?? 1);
  if (photometric > Photometric.rgb)
    return { ...size, channels: 3, data: await image.readRGB({ interleave: true }), white: 255 };

  const format = image.getSampleFormat();
  const bits = image.getBitsPerSample() - Number(format === SampleFormat.signed);
  const white = format === SampleFormat.float ? 1 : 2 ** bits - 1;
  const predictor = (await image.fileDirectory.loadValue('Predictor')) ?? Predictor.none;
  const isMisread = !image.littleEndian && predictor !== Predictor.none;
  const pool = isMisread ? bigEndianPool(image.getSampleByteSize(0)) : undefined;
  const samples = await image.readRasters({ interleave: true, pool });
  // Elevation models mark their gaps with a value far out of range.
  const gap = Math.fround(image.getGDALNoData() ?? NaN);
  const data = new Float32Array(samples).map((sample) => {
    if (sample === gap) return NaN;
    return photometric === Photometric.whiteIsZero ? white - sample : sample;
  });
  return { ...size, channels: image.getSamplesPerPixel(), data, white };
}

export async function openTiff(buffer: ArrayBuffer): Promise<OpenImage> {
  const image = await (await fromArrayBuffer(buffer)).getImage();
  return { width: image.getWidth(), height: image.getHeight(), decode: () => readPixels(image) };
}
