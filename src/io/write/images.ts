import { encode } from 'fast-png';

export interface ImageFile {
  mimeType: string;
  bytes: Uint8Array;
}

/** RGBA, with row 0 at v = 0. */
export interface Texels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** One channel of an image, 0 being red. */
export interface Channel<Image = Texels> {
  image: Image;
  index: number;
  inverted?: boolean;
}

/** A file as it was opened, or where three or four channels come from. One that is absent is white. */
export type ImageSource = ImageFile | { channels: (Channel | undefined)[] };

export function imageFile(source: ImageSource): ImageFile {
  if ('bytes' in source) return source;
  const { channels } = source;
  const [width, height] = (['width', 'height'] as const).map((side) =>
    Math.max(...channels.map((channel) => channel?.image[side] ?? 1)),
  );
  const data = new Uint8Array(channels.length * width * height).fill(255);
  channels.forEach((channel, offset) => {
    if (!channel) return;
    const { image, index, inverted } = channel;
    for (let y = 0, to = offset; y < height; y++) {
      const row = image.width * Math.floor((y * image.height) / height);
      for (let x = 0; x < width; x++, to += channels.length) {
        const value = image.data[4 * (row + Math.floor((x * image.width) / width)) + index];
        data[to] = inverted ? 255 - value : value;
      }
    }
  });
  return { mimeType: 'image/png', bytes: encode({ width, height, data, channels: channels.length }) };
}
