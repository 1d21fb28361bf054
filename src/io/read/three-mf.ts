/** 3MF, with the Production extension, by which slicers keep each object in a part of its own. */
import { identity, multiply, transformPoint, vec3At } from '../../core/vector.ts';
import { axesOf } from '../../model/transform.ts';
import { checkTriangles } from '../limits.ts';
import { nearOrigin, type ParsedMesh } from './parsed-mesh.ts';
import { readModelPart, type ModelPart, type Reference } from './three-mf-part.ts';
import { unzip } from './unzip.ts';
import { readXml } from './xml.ts';

/** An object with all that it is made of. */
interface Assembly {
  positions: number[];
  indices: number[];
  children: { assembly: Assembly; matrix: number[] }[];
  triangles: number;
}

/** By the id of an object in the root part: the components, and the ranges of triangles, that only guide a slicer. */
type Modifiers = Map<string, { components: string[]; ranges: number[][] }>;

const DEEPEST = 64;
const MODIFIERS = "its slicer's modifiers and negative parts";

/** A package's names have no case, and may be escaped as URLs are. */
const keyOf = (path: string): string =>
  path
    .replace(/(%[\da-f]{2})+/gi, (run) =>
      new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
    )
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
    .toLowerCase();

async function findRoot(files: Map<string, Blob>): Promise<string> {
  let root = '3D/3dmodel.model';
  await readXml('_rels/.rels', files.get('_rels/.rels') ?? new Blob([]), ({ attributes }) => {
    if (attributes.get('Type')?.endsWith('/3dmodel')) root = attributes.get('Target') ?? root;
  });
  return root;
}

/** Bambu Studio and OrcaSlicer list an object's components, and PrusaSlicer its ranges of triangles. */
async function findModifiers(files: Map<string, Blob>): Promise<Modifiers> {
  const modifiers: Modifiers = new Map();
  for (const name of ['Metadata/model_settings.config', 'Metadata/Slic3r_PE_model.config']) {
    let found = { components: [] as string[], ranges: [] as number[][] };
    let range: number[] = [];
    await readXml(name, files.get(keyOf(name)) ?? new Blob([]), ({ name: tag, path, attributes }) => {
      const [id = '', subtype = 'normal_part', key, value] = ['id', 'subtype', 'key', 'value'].map(
        (attribute) => attributes.get(attribute),
      );
      if (tag === 'object') modifiers.set(id, (found = { components: [], ranges: [] }));
      if (tag === 'part' && subtype !== 'normal_part') found.components.push(id);
      if (tag === 'volume') range = ['firstid', 'lastid'].map((end) => Number(attributes.get(end)));
      if (path.at(-1) === 'volume' && key === 'volume_type' && value !== 'ModelPart')
        found.ranges.push(range);
    });
  }
  return modifiers;
}

/** Every build item goes into one mesh, where the file puts it. */
export async function parse3mf(file: Blob): Promise<ParsedMesh> {
  const files = new Map((await unzip(file, /[/\\]$/)).map(([path, contents]) => [keyOf(path), contents]));
  const [root, modifiers] = [await findRoot(files), await findModifiers(files)];
  const [parts, assemblies, omitted] = [
    new Map<string, ModelPart>(),
    new Map<object, Assembly>(),
    new Set<string>(),
  ];

  const partAt = async (path: string): Promise<ModelPart> => {
    const key = keyOf(path);
    if (!files.has(key)) throw new Error(`it lacks its part ${path.slice(0, 100)}.`);
    if (!parts.has(key)) parts.set(key, await readModelPart(path, files.get(key)!, omitted));
    return parts.get(key)!;
  };
  const assemble = async (
    references: Reference[],
    within: string,
    depth: number,
  ): Promise<Assembly['children']> => {
    if (depth > DEEPEST) throw new Error('one of its objects is a component of itself.');
    const children = [];
    for (const { id, path = within, matrix } of references) {
      const object = (await partAt(path)).objects.get(id);
      if (!object) throw new Error(`it builds an object, “${id.slice(0, 40)}”, that it does not have.`);
      if (object.isSupport) omitted.add('its supports');
      else if (!assemblies.has(object)) {
        const { components = [], ranges = [] } = (keyOf(path) === keyOf(root) && modifiers.get(id)) || {};
        if (components.length + ranges.length > 0) omitted.add(MODIFIERS);
        const { positions } = object;
        if (
          !object.indices.every(
            (vertex) => Number.isInteger(vertex) && vertex >= 0 && 3 * vertex < positions.length,
          )
        )
          throw new Error('one of its faces uses a vertex that it does not have.');
        const indices = object.indices.filter(
          (_, slot) => !ranges.some(([first, last]) => slot >= 3 * first && slot < 3 * last + 3),
        );
        const own = await assemble(
          object.components.filter((component) => !components.includes(component.id)),
          path,
          depth + 1,
        );
        assemblies.set(object, {
          positions,
          indices,
          children: own,
          triangles: indices.length / 3 + trianglesIn(own),
        });
      }
      const assembly = assemblies.get(object);
      if (assembly?.triangles) children.push({ assembly, matrix });
    }
    return children;
  };

  const { unit, items } = await partAt(root);
  if (items.length === 0)
    throw new Error('it builds nothing. A sliced 3MF holds only G-code: save the project instead.');
  const built = await assemble(items, root, 0);
  checkTriangles(trianglesIn(built));

  const [points, indices] = [[] as number[], new Uint32Array(3 * trianglesIn(built))];
  let filled = 0;
  const place = (children: Assembly['children'], outer: number[]): void => {
    for (const { assembly, matrix: inner } of children) {
      const matrix = multiply(outer, inner);
      const order = axesOf(matrix).determinant < 0 ? [0, 1, -1] : [0, 0, 0];
      // Only vertices that are in use are copied, so the limit on triangles holds for them too.
      const copies = new Map<number, number>();
      for (let slot = 0; slot < assembly.indices.length; slot++) {
        const vertex = assembly.indices[slot + order[slot % 3]];
        if (!copies.has(vertex))
          copies.set(
            vertex,
            points.push(...transformPoint(matrix, vec3At(assembly.positions, 3 * vertex))) / 3 - 1,
          );
        indices[filled++] = copies.get(vertex)!;
      }
      place(assembly.children, matrix);
    }
  };
  place(built, identity);
  const { position, origin } = nearOrigin(points);
  const geometry = { attributes: { position }, indices, groupSizes: [indices.length / 3] };
  return { geometry, unit, origin, omitted: [...omitted] };
}

const trianglesIn = (children: Assembly['children']): number =>
  children.reduce((sum, { assembly }) => sum + assembly.triangles, 0);
