/** Truevision TGA 2.0: palette, colour and grey images, plain or run-length encoded. */
import { bytesAt, fromPalette, upright, viewOf, type OpenImage, type Pixels, type Size } from './pixels.ts';

const [HEADER_BYTES, FOOTER_BYTES] = [18, 26];
/** The offset of a field in the extension area, and the least of its values that means alpha. */
const [ATTRIBUTES_TYPE, USEFUL_ALPHA] = [494, 3];
const Kind = { palette: 1, color: 2, grey: 3 };
/** Added to the kind. */
const RUN_LENGTH = 8;
const DEPTHS = { [Kind.palette]: [8], [Kind.color]: [15, 16, 24, 32], [Kind.grey]: [8, 16] };
/** TIFF's orientation for each corner that the rows may start from. */
const ORIENTATIONS = [4, 3, 1, 2];

function expandRuns(packets: Uint8Array, count: number, pixelBytes: number): Uint8Array {
  const pixels = new Uint8Array(count * pixelBytes);
  for (let from = 0, to = 0; to < pixels.length;) {
    const isRun = packets[from] >= 128;
    const length = ((packets[from] & 127) + 1) * pixelBytes;
    const packet = bytesAt(packets, from + 1, isRun ? pixelBytes : length);
    for (let i = 0; i < length; i++) pixels[to++] = packet[i % packet.length];
    from += 1 + packet.length;
  }
  return pixels;
}

/** Blue comes first, in a byte or in five bits for each colour. */
function toRgba(colors: Uint8Array, colorBytes: number, isOpaque: boolean): Uint8Array {
  const rgba = new Uint8Array((4 * colors.length) / colorBytes);
  for (let from = 0, to = 0; to < rgba.length; from += colorBytes, to += 4) {
    const word = colors[from] | (colors[from + 1] << 8);
    for (let k = 0; k < 3; k++)
      rgba[to + 2 - k] =
        colorBytes > 2 ? colors[from + k] : Math.round((((word >> (5 * k)) & 31) * 255) / 31);
    rgba[to + 3] = colorBytes === 4 && !isOpaque ? colors[from + 3] : 255;
  }
  return rgba;
}

/** A footer may lead to an extension area, which may say that the fourth byte of a colour is not alpha. */
function disownsAlpha(bytes: Uint8Array): boolean {
  if (new TextDecoder().decode(bytes.subarray(-18)) !== 'TRUEVISION-XFILE.\0') return false;
  const extension = viewOf(bytes).getUint32(bytes.length - FOOTER_BYTES, true);
  return extension > 0 && bytes[extension + ATTRIBUTES_TYPE] < USEFUL_ALPHA;
}

function readPixels(bytes: Uint8Array, size: Size): Pixels {
  const view = viewOf(bytes);
  const [idLength, hasPalette, type] = bytes;
  const [firstColor, colorCount] = [view.getUint16(3, true), view.getUint16(5, true)];
  const [colorBytes, pixelBytes] = [Math.ceil(bytes[7] / 8), Math.ceil(bytes[16] / 8)];
  const palette = bytesAt(bytes, HEADER_BYTES + idLength, hasPalette * colorCount * colorBytes);
  const body = bytes.subarray(HEADER_BYTES + idLength + palette.length);
  const count = size.width * size.height;
  const stored =
    type & RUN_LENGTH ? expandRuns(body, count, pixelBytes) : bytesAt(body, 0, count * pixelBytes);

  const kind = type & ~RUN_LENGTH;
  if (kind === Kind.palette) {
    const indices = stored.map((index) => index - firstColor);
    return fromPalette(size, indices, toRgba(palette, colorBytes, disownsAlpha(bytes)));
  }
  const data = kind === Kind.grey ? stored : toRgba(stored, pixelBytes, disownsAlpha(bytes));
  return { ...size, channels: data.length / count, data, sampleType: 'unsigned', white: 255 };
}

/** The format has no signature, so this throws unless the header makes sense. */
export function openTga(bytes: Uint8Array): OpenImage {
  const header = bytesAt(bytes, 0, HEADER_BYTES);
  if (header[1] > 1 || !DEPTHS[header[2] & ~RUN_LENGTH]?.includes(header[16]))
    throw new Error('The header is not that of a TGA');
  const size = { width: viewOf(header).getUint16(12, true), height: viewOf(header).getUint16(14, true) };
  return { ...size, decode: () => upright(readPixels(bytes, size), ORIENTATIONS[(header[17] >> 4) & 3]) };
}
