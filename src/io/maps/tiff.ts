import { fromArrayBuffer, type GeoTIFFImage } from 'geotiff';
import type { OpenImage } from './decode.ts';
import type { Pixels } from './pixels.ts';

const Photometric = { whiteIsZero: 0, rgb: 2 };
const SampleFormat = { signed: 2, float: 3 };

async function readPixels(image: GeoTIFFImage): Promise<Pixels> {
  const size = { width: image.getWidth(), height: image.getHeight() };
  const photometric = Number(image.fileDirectory.getValue('PhotometricInterpretation') ?? 1);
  if (photometric > Photometric.rgb)
    return { ...size, channels: 3, data: await image.readRGB({ interleave: true }), white: 255 };

  const format = image.getSampleFormat();
  const bits = image.getBitsPerSample() - Number(format === SampleFormat.signed);
  const white = format === SampleFormat.float ? 1 : 2 ** bits - 1;
  const samples = await image.readRasters({ interleave: true });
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
