/** Grids of 16-bit heights with no header, whose length alone gives their size. The top row comes first. */
import { UnsupportedImage, viewOf, type OpenImage, type Size } from './pixels.ts';

/** Beyond 50° of latitude, tiles of one arc-second have half as many columns. */
const NARROW_TILE = { width: 1801, height: 3601 };

function squareOf({ length }: Uint8Array): Size {
  const side = Math.sqrt(length / 2);
  if (Number.isInteger(side)) return { width: side, height: side };
  throw new UnsupportedImage(
    `its ${length.toLocaleString('en')} bytes are not a square of 16-bit heights. Export it as one, or as a PNG.`,
  );
}

/** An SRTM tile: metres, signed and big-endian. */
export function openHgt(bytes: Uint8Array): OpenImage {
  const size = bytes.length === 2 * NARROW_TILE.width * NARROW_TILE.height ? NARROW_TILE : squareOf(bytes);
  const view = viewOf(bytes);
  const read = (): Int16Array => new Int16Array(bytes.length / 2).map((_, i) => view.getInt16(2 * i));
  return {
    ...size,
    decode: () => ({
      ...size,
      channels: 1,
      data: read(),
      sampleType: 'signed',
      white: 32_767,
      noData: -32_768,
    }),
  };
}

/** As Unity, Unreal and terrain generators write them: unsigned and little-endian. */
export function openR16(bytes: Uint8Array): OpenImage {
  const size = squareOf(bytes);
  const view = viewOf(bytes);
  const read = (): Uint16Array =>
    new Uint16Array(bytes.length / 2).map((_, i) => view.getUint16(2 * i, true));
  return {
    ...size,
    decode: () => ({ ...size, channels: 1, data: read(), sampleType: 'unsigned', white: 65_535 }),
  };
}
