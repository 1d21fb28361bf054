/** Babylon's and three.js's OBJ parsers both fan concave faces, and pass over a broken line in silence. */
import { DistinctTriples } from '../../model/distinct-triples.ts';
import {
  attribute,
  finiteOrZero,
  linearFromSrgb,
  pickVertices,
  type Geometry,
} from '../../model/geometry.ts';
import { faceSizesOf, isConvex, triangulate } from '../../model/triangulate.ts';
import { checkTriangles } from '../limits.ts';
import { ObjTags } from './obj-tags.ts';
import { nearOrigin, type ParsedMesh } from './parsed-mesh.ts';
import { counted, countMatches, nameIn, pathIn, remarksOnZeros, statements } from './text.ts';

/** Up to this many vertices in no face are taken for strays. */
const STRAY_VERTICES = 16;

/** With a larger share of them, the file may have lost its end. */
const SUSPICIOUS_SHARE = 0.05;
/** How C libraries print a float that is not finite. */
const NOT_FINITE = /^[-+]?(nan|inf|1\.#)/i;
/** The # in Windows' "-1.#IND" begins no comment. */
const COMMENT = /(?<!\d\.)#.*/;

/** A value that the exporter could not compute is NaN. */
function numbers(words: string[], least: number): number[] {
  const values = words.map(Number);
  const isReadable = (value: number, i: number): boolean =>
    Number.isFinite(value) || NOT_FINITE.test(words[i]);
  if (values.length < least || !values.every(isReadable)) throw new Error(`needs ${least} numbers`);
  return values;
}

/** A negative index counts back from the items so far. Returns -1 if there is no such item. */
function resolve(word: string, soFar: number, total: number): number {
  const index = Number(word) < 0 ? soFar + Number(word) : Number(word) - 1;
  return Number.isInteger(index) && index >= 0 && index < total ? index : -1;
}

/** An OBJ states no length, and half of an index is still a number. Vertices in no face give a cut away. */
function remarksOnDamage(text: string, unused: number, total: number): string[] {
  if (unused > STRAY_VERTICES && !/[\r\n]/.test(text.at(-1)!)) {
    throw new Error(
      `it is cut short: its last line has no end, and ${unused.toLocaleString('en')} vertices are in no face. Copy it again.`,
    );
  }
  if (unused > STRAY_VERTICES && unused > SUSPICIOUS_SHARE * total)
    return [`may be cut short: ${Math.round((100 * unused) / total)}% of its vertices are in no face.`];
  return remarksOnZeros(text);
}

/** The paths in an `mtllib` statement. They may hold spaces. */
export const librariesIn = (rest: string): string[] => pathIn(rest).split(/(?<=\.mtl)\s+/i);

export function parseObj(text: string): ParsedMesh {
  checkTriangles(countMatches(text, /^[ \t]*f[ \t]/gm));
  const [positions, colors, uvs, normals]: number[][] = [[], [], [], []];
  const vertices = new DistinctTriples();
  const [uvCount, normalCount] = [/^[ \t]*vt\s/gim, /^[ \t]*vn\s/gim].map((line) => countMatches(text, line));
  const groups = new Map<string, { indices: number[]; quads: number[]; sizes: number[] }>();
  const tags = new ObjTags();
  const materialLibraries: string[] = [];
  let material = '';
  let hasColors = false;
  let hasOnlyFaces = true;
  const dropped = { shortFaces: 0, placelessFaces: 0, uvValues: 0, uvs: false, normals: false };

  const addFace = (words: string[]): void => {
    if (words.length < 3) return void dropped.shortFaces++;
    const references = words.map((word) => word.split('/'));
    const polygon = references.map(([word]) => resolve(word, positions.length / 3, positions.length / 3));
    if (polygon.includes(-1)) throw new Error('uses a vertex that is missing');
    if (polygon.some((at) => Number.isNaN(positions[3 * at] + positions[3 * at + 1] + positions[3 * at + 2])))
      return void dropped.placelessFaces++;

    const corners = references.map(([, uvWord, normalWord], corner) => {
      const uv = uvWord ? resolve(uvWord, uvs.length / 2, uvCount) : -1;
      const normal = normalWord ? resolve(normalWord, normals.length / 3, normalCount) : -1;
      if (uvWord && uv < 0) dropped.uvs = true;
      if (normalWord && normal < 0) dropped.normals = true;
      return vertices.numberOf(polygon[corner], uv, normal);
    });
    if (!groups.has(material)) groups.set(material, { indices: [], quads: [], sizes: [] });
    const { indices, quads, sizes } = groups.get(material)!;
    for (const size of faceSizesOf(polygon.length)) sizes.push(size);
    // A concave quad's pattern would fold over itself.
    if (polygon.length === 4 && isConvex(positions, polygon)) quads.push(indices.length / 3);
    for (const corner of triangulate(positions, polygon)) indices.push(corners[corner]);
  };

  for (const { keyword, rest, line } of statements(text)) {
    const words = rest.replace(COMMENT, '').match(/\S+/g) ?? [];
    try {
      if (keyword === 'v') {
        const values = numbers(words, 3);
        positions.push(values[0], values[1], values[2]);
        hasColors ||= values.length >= 6;
        if (values.length >= 6) colors.push(values[3], values[4], values[5]);
        else colors.push(1, 1, 1);
      } else if (keyword === 'vt') {
        const [u, v = 0] = numbers(words, 1);
        if (Number.isNaN(u + v)) dropped.uvValues++;
        uvs.push(u, 1 - v);
      } else if (keyword === 'vn') {
        // Exporters write NaN for a face without area.
        normals.push(Number(words[0]) || 0, Number(words[1]) || 0, Number(words[2]) || 0);
      } else if (keyword === 'f') addFace(words);
      else if (keyword === 't') tags.add(words);
      else if (['l', 'p', 'curv', 'surf'].includes(keyword)) hasOnlyFaces = false;
      else if (keyword === 'usemtl') material = nameIn(rest);
      else if (keyword === 'mtllib') materialLibraries.push(...librariesIn(rest));
    } catch (cause) {
      const quote = `${keyword} ${rest}`.slice(0, 40);
      throw new Error(`line ${line} (“${quote}”) ${(cause as Error).message}.`, { cause });
    }
  }

  const [positionPicks, uvPicks, normalPicks] = vertices.columns;
  const unused = hasOnlyFaces && groups.size > 0 ? positions.length / 3 - new Set(positionPicks).size : 0;
  const remarks = remarksOnDamage(text, unused, positions.length / 3);
  const creases = tags.creasesAmong(positionPicks);
  const omitted = [
    ...tags.omitted,
    !hasOnlyFaces && 'its points, lines and curves',
    /^#MRGB /m.test(text) && 'its ZBrush polypaint',
    dropped.shortFaces > 0 && `${counted(dropped.shortFaces, 'face')} of fewer than 3 corners`,
    dropped.placelessFaces > 0 &&
      `${counted(dropped.placelessFaces, 'face')} with a position that is not a number`,
    dropped.uvValues > 0 && `${counted(dropped.uvValues, 'UV')} with a value that is not a number`,
    dropped.uvs && 'the UVs that its faces name but it lacks',
    dropped.normals && 'the normals that its faces name but it lacks',
  ].filter((item) => typeof item === 'string');

  const { position, origin } = nearOrigin(positions);
  const attributes = {} as Geometry['attributes'];
  const add = (kind: string, width: number, values: ArrayLike<number>, picks: number[]): void => {
    if (kind !== 'position' && picks.every((pick) => pick < 0)) return;
    const picked = pickVertices(attribute(width, values), picks);
    attributes[kind] = { width, values: kind === 'position' ? picked : picked.map(finiteOrZero) };
  };
  add('position', 3, position.values, positionPicks);
  add('uv', 2, uvs, uvPicks);
  add('normal', 3, normals, normalPicks);
  if (hasColors) {
    const full = colors.some((value) => value > 1.5) ? 255 : 1;
    const linear = colors.map((value) => linearFromSrgb(value / full));
    add('color', 3, linear, positionPicks);
  }
  const lists = [...groups.values()];
  const groupSizes = lists.map(({ indices }) => indices.length / 3);
  let end = 0;
  const quads = lists.flatMap((list, group) => {
    const start = end;
    end += groupSizes[group];
    return list.quads.map((triangle) => start + triangle);
  });
  return {
    geometry: {
      attributes,
      indices: new Uint32Array(lists.flatMap(({ indices }) => indices)),
      groupSizes,
      quads: quads.length > 0 ? Uint32Array.from(quads) : undefined,
      polygonSizes: Uint16Array.from(lists.flatMap(({ sizes }) => sizes)),
      creases,
    },
    materialNames: [...groups.keys()],
    materialLibraries,
    origin,
    omitted,
    remarks,
  };
}
