/** The parts of a glTF's JSON that are read ahead of a loader, and what must hold among them. */
import * as v from 'valibot';

const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const maybeWhole = v.optional(whole);
const maybeText = v.optional(v.string());
const names = v.optional(v.array(v.string()));
const accessorsByName = v.record(v.string(), whole);

/** An object that keeps the fields that its entries do not name. */
type Open<Entries extends v.ObjectEntries> = v.LooseObjectSchema<Entries, undefined>;
type Optional<Schema extends v.GenericSchema> = v.OptionalSchema<Schema, undefined>;

const maybe = <Entries extends v.ObjectEntries>(entries: Entries): Optional<Open<Entries>> =>
  v.optional(v.looseObject(entries));
const listOf = <Entries extends v.ObjectEntries>(
  entries: Entries,
): Optional<v.ArraySchema<Open<Entries>, undefined>> => v.optional(v.array(v.looseObject(entries)));

const range = { buffer: whole, byteOffset: maybeWhole, byteLength: whole };
const elements = { bufferView: maybeWhole, byteOffset: maybeWhole, componentType: maybeWhole };

const schema = v.looseObject({
  extensionsUsed: names,
  extensionsRequired: names,
  buffers: listOf({ uri: maybeText, byteLength: whole }),
  bufferViews: listOf({
    ...range,
    byteStride: maybeWhole,
    extensions: maybe({ EXT_meshopt_compression: maybe(range) }),
  }),
  accessors: listOf({
    ...elements,
    type: maybeText,
    count: whole,
    sparse: maybe({ count: whole, indices: v.looseObject(elements), values: v.looseObject(elements) }),
  }),
  images: listOf({ name: maybeText, uri: maybeText, bufferView: maybeWhole }),
  samplers: listOf({ wrapS: maybeWhole, wrapT: maybeWhole, magFilter: maybeWhole, minFilter: maybeWhole }),
  materials: listOf({ extensions: maybe({}) }),
  animations: listOf({}),
  textures: listOf({
    sampler: maybeWhole,
    source: maybeWhole,
    extensions: v.optional(v.record(v.string(), v.looseObject({ source: maybeWhole }))),
  }),
  scenes: listOf({}),
  nodes: listOf({
    mesh: maybeWhole,
    camera: maybeWhole,
    children: v.optional(v.array(whole)),
    extensions: maybe({ EXT_mesh_gpu_instancing: maybe({ attributes: accessorsByName }) }),
  }),
  meshes: listOf({
    primitives: v.array(
      v.looseObject({ mode: maybeWhole, indices: maybeWhole, attributes: accessorsByName }),
    ),
  }),
});

export type GltfJson = v.InferOutput<typeof schema>;

const TRIANGLES = 4;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = {
  SCALAR: 1,
  VEC2: 2,
  VEC3: 3,
  VEC4: 4,
  MAT2: 4,
  MAT3: 9,
  MAT4: 16,
};

function readVersion2(text: string): unknown {
  try {
    // Some exporters write null for what is absent.
    const json = JSON.parse(text, (_, value) => value ?? undefined);
    if (json.asset.version.startsWith('2')) return json;
  } catch {
    // Bad JSON and JSON of another kind get the same message.
  }
  throw new Error('it is cut short, or not glTF 2.0. Export it again.');
}

export function parseGltfJson(text: string): GltfJson {
  const result = v.safeParse(schema, readVersion2(text), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`it is not valid glTF (${v.getDotPath(issue)}: ${issue.message.slice(0, 200)}).`);
}

/** It counts each copy of a mesh, whether a node or an instance makes it. */
export function countTriangles({ nodes = [], meshes = [], accessors = [] }: GltfJson): number {
  const countOf = (accessor = -1): number | undefined => accessors[accessor]?.count;
  const triangles = meshes.map(({ primitives }) =>
    primitives.reduce((sum, { mode = TRIANGLES, indices, attributes }) => {
      const count = countOf(indices ?? attributes.POSITION) ?? 0;
      if (mode < TRIANGLES) return sum;
      return sum + (mode === TRIANGLES ? Math.floor(count / 3) : Math.max(count - 2, 0));
    }, 0),
  );
  return nodes.reduce((sum, { mesh = -1, extensions }) => {
    const perInstance = Object.values(extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
    const copies = perInstance.reduce((most, accessor) => Math.max(most, countOf(accessor) ?? 1), 1);
    return sum + copies * (triangles[mesh] ?? 0);
  }, 0);
}

/** Refuses a node that is its own ancestor, which a loader would follow for ever. */
export function checkNodes({ nodes = [] }: GltfJson): void {
  const parents = new Uint32Array(nodes.length);
  for (const { children = [] } of nodes) for (const child of children) parents[child]++;
  const reached = [...nodes.keys()].filter((node) => parents[node] === 0);
  for (const node of reached) {
    for (const child of nodes[node].children ?? []) if (--parents[child] === 0) reached.push(child);
  }
  if (reached.length < nodes.length) throw new Error('it is damaged: one of its nodes is its own ancestor.');
}

function checkFit(inner: string, end: number, outer: string, size: number | undefined): void {
  if (size === undefined)
    throw new Error(`it is damaged: ${inner} lies in ${outer}, which it does not have.`);
  if (end > size)
    throw new Error(`it is damaged: ${inner} needs ${end} bytes of ${outer}, which has ${size}.`);
}

/** Refuses data that reaches outside what holds it. `bufferSizes` are those of the data that is really there. */
export function checkRanges(
  { bufferViews = [], accessors = [], meshes = [] }: GltfJson,
  bufferSizes: number[],
): void {
  bufferViews.forEach((view, index) => {
    // A compressed view's own buffer is only a placeholder.
    const { buffer, byteOffset = 0, byteLength } = view.extensions?.EXT_meshopt_compression ?? view;
    checkFit(`buffer view ${index}`, byteOffset + byteLength, `buffer ${buffer}`, bufferSizes[buffer]);
  });

  accessors.forEach(({ sparse, ...accessor }, index) => {
    const runs = [accessor];
    if (sparse) {
      const { count, indices, values } = sparse;
      runs.push({ ...indices, count, type: 'SCALAR' }, { ...accessor, byteOffset: 0, ...values, count });
    }
    for (const { bufferView, byteOffset = 0, componentType = 0, type = '', count } of runs) {
      if (bufferView === undefined) continue;
      const view = bufferViews.at(bufferView);
      const size = COMPONENT_BYTES[componentType] * COMPONENTS[type];
      const end = byteOffset + (view?.byteStride || size) * (count - 1) + size;
      checkFit(`accessor ${index}`, end, `buffer view ${bufferView}`, view?.byteLength);
    }
  });

  meshes.forEach(({ primitives }, index) => {
    for (const { attributes } of primitives) {
      const vertices = accessors[attributes.POSITION]?.count;
      const short = Object.keys(attributes).find((name) => accessors[attributes[name]]?.count < vertices);
      if (short) throw new Error(`it is damaged: mesh ${index} has fewer values of ${short} than positions.`);
    }
  });
}
