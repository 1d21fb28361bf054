/** Babylon's and three.js's OBJ parsers both fan concave faces, and pass over a broken line in silence. */
import { checkTriangles } from '../limits.ts';
import { attribute, linearFromSrgb, pickVertices, type Geometry, type ParsedModel } from './geometry.ts';
import { nearOrigin } from './origin.ts';
import { countMatches, statements } from './text.ts';
import { isConvex, triangulate } from './triangulate.ts';

/** Up to this many vertices in no face are taken for strays. */
const STRAY_VERTICES = 16;

/** Numbers each distinct triple of position, UV and normal. An absent one is -1. */
class Vertices {
  readonly positions: number[] = [];
  readonly uvs: number[] = [];
  readonly normals: number[] = [];
  private readonly latest = new Map<number, number>();
  private readonly earlier: number[] = [];

  get positionsUsed(): number {
    return this.latest.size;
  }

  find(position: number, uv: number, normal: number): number {
    const latest = this.latest.get(position) ?? -1;
    for (let vertex = latest; vertex >= 0; vertex = this.earlier[vertex]) {
      if (this.uvs[vertex] === uv && this.normals[vertex] === normal) return vertex;
    }
    this.latest.set(position, this.positions.length);
    this.earlier.push(latest);
    this.uvs.push(uv);
    this.normals.push(normal);
    return this.positions.push(position) - 1;
  }
}

function numbers(words: string[], least: number): number[] {
  const values = words.map(Number);
  if (values.length < least || !values.every(Number.isFinite)) throw new Error(`needs ${least} numbers`);
  return values;
}

function resolve(word: string | undefined, count: number): number {
  if (!word) return -1;
  const index = Number(word) < 0 ? count + Number(word) : Number(word) - 1;
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new Error('uses a vertex that is missing');
  return index;
}

export function parseObj(text: string): ParsedModel {
  checkTriangles(countMatches(text, /^[ \t]*f[ \t]/gm));
  const [positions, colors, uvs, normals]: number[][] = [[], [], [], []];
  const vertices = new Vertices();
  const groups = new Map<string, { indices: number[]; quads: number[] }>();
  const materialLibraries: string[] = [];
  let material = '';
  let hasColors = false;
  let hasOnlyFaces = true;

  const addFace = (words: string[]): void => {
    if (words.length < 3) throw new Error('needs 3 corners');
    const corners = words.map((word) => {
      const [position, uv, normal] = word.split('/');
      return vertices.find(
        resolve(position || '0', positions.length / 3),
        resolve(uv, uvs.length / 2),
        resolve(normal, normals.length / 3),
      );
    });
    if (!groups.has(material)) groups.set(material, { indices: [], quads: [] });
    const { indices, quads } = groups.get(material)!;
    const polygon = corners.map((vertex) => vertices.positions[vertex]);
    // A concave quad's pattern would fold over itself.
    if (polygon.length === 4 && isConvex(positions, polygon)) quads.push(indices.length / 3);
    for (const corner of triangulate(positions, polygon)) indices.push(corners[corner]);
  };

  for (const { keyword, rest, line } of statements(text)) {
    const words = rest.replace(/\s*#.*/, '').split(/\s+/);
    try {
      if (keyword === 'v') {
        const values = numbers(words, 3);
        positions.push(values[0], values[1], values[2]);
        hasColors ||= values.length >= 6;
        if (values.length >= 6) colors.push(values[3], values[4], values[5]);
        else colors.push(1, 1, 1);
      } else if (keyword === 'vt') {
        const [u, v = 0] = numbers(words, 1);
        uvs.push(u, 1 - v);
      } else if (keyword === 'vn') {
        // Exporters write NaN for a face without area.
        normals.push(Number(words[0]) || 0, Number(words[1]) || 0, Number(words[2]) || 0);
      } else if (keyword === 'f') addFace(words);
      else if (['l', 'p', 'curv', 'surf'].includes(keyword)) hasOnlyFaces = false;
      else if (keyword === 'usemtl') material = rest;
      else if (keyword === 'mtllib') materialLibraries.push(...rest.split(/(?<=\.mtl)\s+/i));
    } catch (cause) {
      const quote = `${keyword} ${rest}`.slice(0, 40);
      throw new Error(`line ${line} (“${quote}”) ${(cause as Error).message}.`, { cause });
    }
  }

  // An OBJ states no length, and half of an index is still a number.
  const unused = hasOnlyFaces && groups.size > 0 ? positions.length / 3 - vertices.positionsUsed : 0;
  if (unused > STRAY_VERTICES && !/[\r\n]/.test(text.at(-1)!)) {
    throw new Error(
      `it is cut short: its last line has no end, and ${unused.toLocaleString('en')} vertices are in no face. Copy it again.`,
    );
  }

  const { position, origin } = nearOrigin(positions);
  const attributes = {} as Geometry['attributes'];
  const add = (kind: string, width: number, values: ArrayLike<number>, picks: number[]): void => {
    if (kind !== 'position' && picks.every((pick) => pick < 0)) return;
    const picked = pickVertices(attribute(width, values), picks);
    attributes[kind] = { width, values: kind === 'position' ? picked : picked.map((value) => value || 0) };
  };
  add('position', 3, position.values, vertices.positions);
  add('uv', 2, uvs, vertices.uvs);
  add('normal', 3, normals, vertices.normals);
  if (hasColors) {
    const full = colors.some((value) => value > 1.5) ? 255 : 1;
    const linear = colors.map((value) => linearFromSrgb(value / full));
    add('color', 3, linear, vertices.positions);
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
    },
    materialNames: [...groups.keys()],
    materialLibraries,
    origin,
    unusedShare: unused > STRAY_VERTICES ? (3 * unused) / positions.length : 0,
  };
}
