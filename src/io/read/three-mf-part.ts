/** One model part of a 3MF: its objects, and what it builds of them. */
import { identity } from '../../core/vector.ts';
import { checkTriangles } from '../limits.ts';
import { readXml, type XmlTag } from './xml.ts';

/** A component or a build item. */
export interface Reference {
  id: string;
  /** The part that holds the object, if it is another. */
  path?: string;
  /** Laid out as in glTF. */
  matrix: number[];
}

export interface PartObject {
  isSupport: boolean;
  positions: number[];
  indices: number[];
  components: Reference[];
}

export interface ModelPart {
  /** In metres. */
  unit: number;
  objects: Map<string, PartObject>;
  items: Reference[];
}

const UNITS = new Map(
  Object.entries({ micron: 1e-6, millimeter: 0.001, centimeter: 0.01, inch: 0.0254, foot: 0.3048, meter: 1 }),
);
/** A file that requires any other extension has a shape that its meshes do not give. */
const KNOWN_EXTENSION = /\/3dmanufacturing\/(core|production|material|trianglesets)\//;
const OMITTED = new Map([
  ['basematerials', 'its colours'],
  ['colorgroup', 'its colours'],
  ['texture2d', 'its textures'],
  ['beamlattice', 'its beam lattices'],
]);

function unitOf({ attributes }: XmlTag): number {
  for (const prefix of attributes.get('requiredextensions')?.match(/\S+/g) ?? []) {
    const extension = attributes.get(`xmlns:${prefix}`) ?? prefix;
    if (!KNOWN_EXTENSION.test(extension))
      throw new Error(`it requires the extension ${extension.slice(0, 100)}. Export it as a plain mesh.`);
  }
  const name = attributes.get('unit') ?? 'millimeter';
  if (!UNITS.has(name)) throw new Error(`its unit, “${name.slice(0, 40)}”, is not one of 3MF's.`);
  return UNITS.get(name)!;
}

function referenceIn({ attributes }: XmlTag): Reference {
  const [, path] = [...attributes].find(([name]) => name.endsWith(':path')) ?? [];
  const numbers = attributes.get('transform')?.match(/\S+/g)?.map(Number);
  if (numbers && (numbers.length !== 12 || !numbers.every(Number.isFinite)))
    throw new Error('one of its transforms is not 12 numbers.');
  const matrix = identity.map((plain, i) => (numbers && i % 4 < 3 ? numbers[i - (i >> 2)] : plain));
  return { id: attributes.get('objectid') ?? '', path, matrix };
}

/** `omitted` takes what the part holds besides meshes. */
export async function readModelPart(name: string, file: Blob, omitted: Set<string>): Promise<ModelPart> {
  const part: ModelPart = { unit: NaN, objects: new Map(), items: [] };
  let object: PartObject | undefined;
  let triangles = 0;
  await readXml(name, file, (tag) => {
    const { attributes } = tag;
    const numberIn = (key: string): number => Number(attributes.get(key) || NaN);
    const place = `${tag.path.at(-1) ?? ''}/${tag.name}`;
    if (place === 'vertices/vertex') object?.positions.push(numberIn('x'), numberIn('y'), numberIn('z'));
    else if (place === 'triangles/triangle') {
      checkTriangles(++triangles);
      object?.indices.push(numberIn('v1'), numberIn('v2'), numberIn('v3'));
      if (attributes.size > 3 && [...attributes.keys()].some((key) => /^(paint_|slic3rpe:)/.test(key)))
        omitted.add('what was painted on it in a slicer');
    } else if (place === 'resources/object') {
      const isSupport = /support$/.test(attributes.get('type') ?? '');
      object = { isSupport, positions: [], indices: [], components: [] };
      part.objects.set(attributes.get('id') ?? '', object);
    } else if (place === 'components/component') object?.components.push(referenceIn(tag));
    else if (place === 'build/item') part.items.push(referenceIn(tag));
    else if (place === '/model') part.unit = unitOf(tag);
    else if (OMITTED.has(tag.name)) omitted.add(OMITTED.get(tag.name)!);
  });
  if (Number.isNaN(part.unit)) throw new Error(`${name} in it is not a 3MF model.`);
  return part;
}
