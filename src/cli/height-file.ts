import { isImage } from '../io/file-roles.ts';
import { decodeImage } from '../io/images/decode.ts';
import { heightRangeOf, isMeasured as isMeasuredIn, toHeights, toVectors } from '../io/images/heights.ts';
import { sortIntoSlots } from '../io/images/slots.ts';
import { rangeRemarks, summarise } from '../io/images/summary.ts';
import { opening } from '../io/opening.ts';
import { unpackZips } from '../io/read/files.ts';
import { unzip } from '../io/read/unzip.ts';
import type { HeightMap } from '../core/types.ts';
import type { Flags } from './flag-table.ts';
import { openFile } from './read-files.ts';

function heightsAmong(files: File[]): File {
  const images = files.filter(isImage);
  const { height } = sortIntoSlots(images.map(({ name }) => ({ name })));
  const found = images.find(({ name }) => name === height);
  if (!found) throw new Error('none of its files is named as a height map is. Unpack it, and give that one.');
  return found;
}

/** Reads the map as the editor does when it is dropped there, unless the flags say otherwise. */
export async function readHeights(
  path: string,
  flags: Flags,
): Promise<{ map: HeightMap; warnings: string[] }> {
  const given = await openFile(path);
  const files = await unpackZips([given], unzip);
  return opening(path, async () => {
    const file = files[0] === given ? given : heightsAmong(files);
    const pixels = await decodeImage(file);
    const summary = summarise(pixels, file.name);
    const about = (remarks: string[]): string[] =>
      [...summary.remarks, ...remarks].map((remark) => `${file.name} ${remark}`);
    if ((flags.vectors ?? 'none') !== 'none') return { map: toVectors(pixels), warnings: about([]) };

    const { channel = summary.channel, invert = false, normalize } = flags;
    const range = heightRangeOf(pixels, channel);
    const isMeasured = channel.startsWith('terra') || isMeasuredIn(pixels, range);
    const remarks = rangeRemarks(range);
    if (isMeasured && !normalize)
      remarks.push(
        `runs from ${range.min} to ${range.max}, which is stretched to 0 to 1. --normalize off keeps it.`,
      );
    if (summary.appearance === 'normals' && !flags.channel)
      remarks.push('looks like a normal map, and not like heights.');
    const normalise = normalize ? normalize === 'on' : isMeasured;
    return { map: toHeights(pixels, { channel, invert, normalise }), warnings: about(remarks) };
  });
}
