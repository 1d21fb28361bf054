/** Reads a glTF's scene as it stands at rest, with every transform applied to the vertices. */
import { Logger, MathUtils, Primitive, WebIO } from '@gltf-transform/core';
import type { Accessor, Document, GLTF, mat4, Node, Skin, vec3, vec4 } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  type InstancedMesh,
} from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { boundsOf } from '../../core/mesh/weld.ts';
import {
  identity,
  multiply,
  subtract,
  transformDirection,
  transformPoint,
  vec3At,
} from '../../core/vector.ts';
import { checkGeometry, finiteOrZero, resized, type Attribute, type Geometry } from '../../model/geometry.ts';
import { boxAround, unionOf } from '../../model/measure.ts';
import type { MaterialData, Model } from '../../model/model.ts';
import { faceOutward } from '../../model/orient.ts';
import { meshOf, prepareGeometry } from '../../model/prepare.ts';
import { concatenate, triangleList, withInstances, type Instance } from '../../model/primitives.ts';
import { scaleOf } from '../../model/transform.ts';
import { spaces } from '../spaces.ts';
import { remarksOnTurning, type ReadOptions, type ReadReport } from './files.ts';
import { inspectGltf, type GltfContents } from './gltf-contents.ts';
import { isMaterialExtension, materialsOfGltf } from './material-data.ts';

const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression];
/** These need no reader of their own. */
const PLAIN_EXTENSIONS = [
  'KHR_mesh_quantization',
  'KHR_texture_transform',
  'EXT_texture_webp',
  'EXT_texture_avif',
];

const isSupported = (name: string): boolean =>
  isMaterialExtension(name) ||
  PLAIN_EXTENSIONS.includes(name) ||
  EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);

const ATTRIBUTES = {
  POSITION: { kind: 'position', width: 3 },
  NORMAL: { kind: 'normal', width: 3 },
  TANGENT: { kind: 'tangent', width: 4 },
  TEXCOORD_0: { kind: 'uv', width: 2 },
  TEXCOORD_1: { kind: 'uv2', width: 2 },
  COLOR_0: { kind: 'color', width: 4 },
};

const TOPOLOGIES: Record<number, 'list' | 'strip' | 'fan' | undefined> = {
  [Primitive.Mode.TRIANGLES]: 'list',
  [Primitive.Mode.TRIANGLE_STRIP]: 'strip',
  [Primitive.Mode.TRIANGLE_FAN]: 'fan',
};

/** A document of the nodes and their geometry. Its materials are placeholders, in the file's order. */
async function decode({ json, buffers }: GltfContents): Promise<Document> {
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  await MeshoptDecoder.ready;
  if (json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    const { default: draco } = await import('draco3dgltf');
    io.registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() });
  }
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  for (const [index, data] of buffers.entries()) resources[index] = new Uint8Array(await data.arrayBuffer());
  const { accessors, bufferViews, extensionsUsed, meshes, nodes, scene, scenes, skins } = json;
  const geometry = {
    ...{ accessors, bufferViews, extensionsUsed, meshes, nodes, scene, scenes, skins },
    asset: { version: '2.0' },
    buffers: json.buffers?.map((buffer, index) => ({ ...buffer, uri: String(index) })),
    materials: json.materials?.map(() => ({})),
  };
  return io.readJSON({ json: geometry as GLTF.IGLTF, resources }).catch((cause: Error) => {
    throw new Error(`it is damaged, or not valid glTF (${cause.message.slice(0, 200)}).`, { cause });
  });
}

function floatsOf(accessor: Accessor): Attribute {
  const values = Float32Array.from(accessor.getArray() ?? []);
  return {
    width: accessor.getElementSize(),
    values: accessor.getNormalized()
      ? values.map((value) => MathUtils.decodeNormalizedInt(value, accessor.getComponentType()))
      : values,
  };
}

/** With its morph targets at their default weights. */
function geometryOf(primitive: Primitive, weights: number[]): Geometry {
  const attributes = {} as Geometry['attributes'];
  for (const [semantic, { kind, width }] of Object.entries(ATTRIBUTES)) {
    const accessor = primitive.getAttribute(semantic);
    if (!accessor?.getArray()) continue;
    const { values } = (attributes[kind] = { width, values: resized(floatsOf(accessor), width) });
    primitive.listTargets().forEach((target, index) => {
      const offsets = weights[index] && target.getAttribute(semantic);
      if (!offsets) return;
      const { width: stride, values: moves } = floatsOf(offsets);
      moves.forEach(
        (move, i) => (values[width * Math.floor(i / stride) + (i % stride)] += weights[index] * move),
      );
    });
  }
  const given = primitive.getIndices()?.getArray();
  const run = given
    ? Uint32Array.from(given)
    : new Uint32Array(attributes.position.values.length / 3).map((_, i) => i);
  const indices = triangleList(run, TOPOLOGIES[primitive.getMode()]!);
  return { attributes, indices, groupSizes: [indices.length / 3] };
}

/** Moves vertices to where their joints have them, in place. */
function applySkin({ attributes }: Geometry, primitive: Primitive, skin: Skin): void {
  const bindings = skin.getInverseBindMatrices();
  const matrices = skin
    .listJoints()
    .map((joint, index) => multiply(joint.getWorldMatrix(), bindings?.getElement(index, []) ?? identity));
  const sets = [0, 1].flatMap((set) => {
    const [joints, weights] = [`JOINTS_${set}`, `WEIGHTS_${set}`].map((name) => primitive.getAttribute(name));
    return joints && weights ? { joints: floatsOf(joints).values, weights: floatsOf(weights).values } : [];
  });
  const { position, normal, tangent } = attributes;
  for (let vertex = 0; 3 * vertex < position.values.length; vertex++) {
    const matrix = new Float64Array(16);
    for (const { joints, weights } of sets) {
      for (let k = 4 * vertex; k < 4 * vertex + 4; k++)
        matrices[joints[k]]?.forEach((value, i) => (matrix[i] += weights[k] * value));
    }
    position.values.set(transformPoint(matrix, vec3At(position.values, 3 * vertex)), 3 * vertex);
    for (const { width, values } of [normal, tangent].filter(Boolean))
      values.set(transformDirection(matrix, vec3At(values, width * vertex)), width * vertex);
  }
}

function instancesOf(node: Node, keepsNode: boolean): Instance[] {
  const world = keepsNode ? identity : node.getWorldMatrix();
  const batch = node.getExtension<InstancedMesh>(EXTMeshGPUInstancing.EXTENSION_NAME);
  const count = batch?.listAttributes()[0]?.getCount();
  if (!batch || !count) return keepsNode ? [] : [{ matrix: world }];
  const colors = batch.getAttribute('_COLOR_0');
  return Array.from({ length: count }, (_, index) => {
    const valueOf = <Value extends number[]>(name: string, absent: Value): Value =>
      batch.getAttribute(name)?.getElement(index, absent) ?? absent;
    const local = MathUtils.compose(
      valueOf<vec3>('TRANSLATION', [0, 0, 0]),
      valueOf<vec4>('ROTATION', [0, 0, 0, 1]),
      valueOf<vec3>('SCALE', [1, 1, 1]),
      [...identity] as mat4,
    );
    return { matrix: multiply(world, local), color: colors?.getElement(index, [1, 1, 1, 1]) };
  });
}

/** A node's triangles in the scene's space or else its own, with the primitive that each part came from. */
function partsOf(
  node: Node,
  keepsNode: boolean,
  omitted: Set<string>,
): { geometry: Geometry; primitive: Primitive }[] {
  const [mesh, skin] = [node.getMesh(), node.getSkin()];
  if (!mesh) return [];
  const weights = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights();
  const instances = instancesOf(node, keepsNode);
  return mesh.listPrimitives().flatMap((primitive) => {
    if (!TOPOLOGIES[primitive.getMode()]) omitted.add('its points and lines');
    if (!TOPOLOGIES[primitive.getMode()] || !primitive.getAttribute('POSITION')?.getArray()) return [];
    const geometry = geometryOf(primitive, weights);
    if (geometry.indices.length === 0) return [];
    checkGeometry(geometry);
    for (const attribute of Object.values(geometry.attributes)) {
      if (attribute.values.every(Number.isFinite)) continue;
      attribute.values = attribute.values.map(finiteOrZero);
      omitted.add('its values that are not numbers');
    }
    if (primitive.listTargets().length > 0) omitted.add('its morph targets');
    if (!skin || !primitive.getAttribute('JOINTS_0'))
      return { geometry: withInstances(geometry, instances), primitive };
    omitted.add('its skin');
    applySkin(geometry, primitive, skin);
    // Joints alone place a skinned mesh.
    return { geometry: withInstances(geometry, [{ matrix: identity }]), primitive };
  });
}

/** A volume's thickness is in its mesh's own space, so a node's scale needs a copy of the material. */
function materialAtScale(materials: MaterialData[], index: number, node: Node): number {
  const { extensions } = materials[index];
  const volume = extensions?.KHR_materials_volume;
  const scale = scaleOf(node.getWorldMatrix());
  if (!volume?.thicknessFactor || scale === 1) return index;
  const KHR_materials_volume = { ...volume, thicknessFactor: scale * Number(volume.thicknessFactor) };
  return materials.push({ ...materials[index], extensions: { ...extensions, KHR_materials_volume } }) - 1;
}

export async function readGltf(
  file: File,
  others: File[],
  { keepsNodes = false }: ReadOptions = {},
): Promise<ReadReport & { model: Model }> {
  const contents = await inspectGltf(file, others, isSupported);
  const { materials, images, ...textures } = await materialsOfGltf(contents);
  const omitted = new Set([...contents.omitted, ...textures.omitted]);
  const root = (await decode(contents)).getRoot();
  const nodes: { node: Node; parts: ReturnType<typeof partsOf>; fileFromObject?: number[] }[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    const keepsNode = keepsNodes && !node.getSkin();
    const parts = partsOf(node, keepsNode, omitted);
    if (parts.length > 0)
      nodes.push({ node, parts, fileFromObject: keepsNode ? node.getWorldMatrix() : undefined });
  });
  if (nodes.length === 0) throw new Error('it has no faces.');
  if (contents.json.animations?.length) omitted.add('its animations');

  const { min, max } = unionOf(
    nodes.flatMap(({ parts, fileFromObject }) =>
      parts.map(({ geometry: { attributes, indices } }) =>
        boxAround(boundsOf(attributes.position.values, indices), fileFromObject ?? identity),
      ),
    ),
  );
  const diagonal = Math.hypot(...subtract(max, min));
  const materialIndices = new Map(root.listMaterials().map((material, index) => [material, index]));
  const oriented = nodes.map(({ parts }) => faceOutward(concatenate(parts.map(({ geometry }) => geometry))));
  const remarks = remarksOnTurning(oriented.reduce((sum, { turned }) => sum + turned, 0));
  const meshes = nodes.map(({ node, parts, fileFromObject }, index) => ({
    ...meshOf(
      node.getName() || node.getMesh()!.getName(),
      prepareGeometry(oriented[index].geometry, diagonal / scaleOf(fileFromObject ?? identity)),
      parts.map(({ primitive }) => {
        const material = primitive.getMaterial();
        return material ? materialAtScale(materials, materialIndices.get(material)!, node) : undefined;
      }),
    ),
    ...(fileFromObject && { fileFromObject }),
  }));
  const { used, missing } = contents;
  return {
    model: { name: file.name, ...spaces.glb, meshes, materials, images },
    used,
    missing,
    omitted: [...omitted],
    remarks,
  };
}
