import { checkTriangles } from '../limits.ts';

/** A property's values for all items, end to end. A list also has each item's length. */
export interface Column {
  type: string;
  lengthType?: string;
  values: number[];
  lengths: number[];
}

export interface Element {
  count: number;
  columns: Map<string, Column>;
}

type Getter = `get${'Int' | 'Uint'}${8 | 16 | 32}` | `getFloat${32 | 64}`;

const TYPES = new Map<string, { size: number; getter: Getter }>(
  (
    [
      ['char', 'Int8', 1],
      ['uchar', 'Uint8', 1],
      ['short', 'Int16', 2],
      ['ushort', 'Uint16', 2],
      ['int', 'Int32', 4],
      ['uint', 'Uint32', 4],
      ['float', 'Float32', 4],
      ['double', 'Float64', 8],
    ] as const
  ).flatMap(([name, sized, size]) =>
    [name, sized.toLowerCase()].map((key) => [key, { size, getter: `get${sized}` }] as const),
  ),
);

const CUT_SHORT = 'it is cut short. Copy it again.';
const LONGEST_HEADER = 65_536;

interface Reader {
  read(type: string): number;
  /** Whether more is left than padding. */
  hasSurplus(): boolean;
}

function textReader(body: Uint8Array): Reader {
  const words = new TextDecoder().decode(body).matchAll(/\S+/g);
  return {
    read() {
      const word = words.next().value?.[0];
      if (word === undefined) throw new Error(CUT_SHORT);
      if (Number.isNaN(Number(word)) && !/nan/i.test(word))
        throw new Error(`“${word.slice(0, 40)}” is not a number.`);
      return Number(word);
    },
    hasSurplus: () => /\d/.test(words.next().value?.[0] ?? ''),
  };
}

function binaryReader(body: Uint8Array, littleEndian: boolean): Reader {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  let offset = 0;
  return {
    read(type) {
      const { size, getter } = TYPES.get(type)!;
      if ((offset += size) > body.length) throw new Error(CUT_SHORT);
      return view[getter](offset - size, littleEndian);
    },
    hasSurplus: () => body.length - offset > '\r\n'.length,
  };
}

function parseHeader(header: string): Map<string, Element> {
  const elements = new Map<string, Element>();
  let columns = new Map<string, Column>();
  for (const line of header.split(/[\r\n]+/)) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'element' && !/^\d+$/.test(words[1]))
      throw new Error(`its header has no count in “${line.slice(0, 40)}”.`);
    if (keyword === 'element')
      elements.set(words[0], { count: Number(words[1]), columns: (columns = new Map()) });
    if (keyword !== 'property') continue;
    const [lengthType, type, name] = words[0] === 'list' ? words.slice(1) : [undefined, words[0], words[1]];
    if (!name || !TYPES.has(type!) || !TYPES.has(lengthType ?? type!))
      throw new Error(`its header has an unknown type in “${line.slice(0, 40)}”.`);
    columns.set(name, { type: type!, lengthType, values: [], lengths: [] });
  }
  return elements;
}

export function readElements(bytes: Uint8Array): {
  elements: Map<string, Element>;
  textureFiles: string[];
  hasSurplus: boolean;
} {
  // One character for each byte, so that the header's length is the body's offset.
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, LONGEST_HEADER));
  const [header, format] =
    /^.{0,3}ply\s[^]*?format\s+(ascii|binary_\w+)[^]*?end_header[ \t]*(?:\r\n|\n|\r)/.exec(start) ?? [];
  if (!header) throw new Error('it is cut short, or not a PLY.');
  const elements = parseHeader(header);
  if (!elements.get('face')?.count) throw new Error('it has no faces. Make a mesh of the point cloud first.');
  checkTriangles(elements.get('face')!.count);

  const body = bytes.subarray(header.length);
  const { read, hasSurplus } =
    format === 'ascii' ? textReader(body) : binaryReader(body, format === 'binary_little_endian');
  for (const { count, columns } of elements.values()) {
    for (let item = 0; item < count && columns.size > 0; item++) {
      for (const { type, lengthType, values, lengths } of columns.values()) {
        const length = lengthType ? read(lengthType) : 1;
        if (!Number.isInteger(length) || length < 0)
          throw new Error(`it is damaged: one of its lists has a length of ${length}.`);
        if (lengthType) lengths.push(length);
        for (let i = 0; i < length; i++) values.push(read(type));
      }
    }
  }
  // As MeshLab and most scanners name it.
  const comments = new TextDecoder().decode(bytes.subarray(0, header.length));
  return {
    elements,
    hasSurplus: hasSurplus(),
    textureFiles: textureFilesIn(comments),
  };
}

export const textureFilesIn = (header: string): string[] =>
  [...header.matchAll(/^[ \t]*comment\s+TextureFile[ \t]+(.*\S)/gim)].map(([, path]) => path);
