import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import type { Node } from '@babylonjs/core/node.js';
import { checkKeys, checkObject, refuse } from '../../core/checks.ts';
import type { Deformation } from '../../core/mesh/deformation.ts';
import type { Creases, MeshData, Pose } from '../../core/types.ts';
import { sameNumbers } from '../../core/settings/same-settings.ts';
import { ProxyMesh } from '../compat/proxy-mesh.ts';
import { joinQuads, type Triangles } from '../../core/mesh/join-quads.ts';

export interface SourceOptions {
  /**
   * Babylon cuts quads in two. `true` joins each triangle with the next where the two make a convex and
   * nearly flat quad; a list names the triangles to join with the next, whatever their shape. Without this
   * option, only Catmull-Clark smoothing looks for quads.
   */
  quads?: boolean | ArrayLike<number>;
  /** For Catmull-Clark smoothing: the corners of each polygon, in order. One with n corners is the next n - 2 triangles. */
  faceSizes?: ArrayLike<number>;
  /** For Catmull-Clark smoothing: two vertices for each creased edge, and its sharpness. From 10 on, it is sharp. */
  creases?: Creases;
  /** What a refined source was made from. It is the cage, and `faceSizes` and `creases` are its. @internal */
  cage?: MeshData;
}

function attribute(source: Mesh, kind: string, width: number): Float32Array | undefined {
  const values = source.geometry?.getVerticesData(kind);
  if (!values) return undefined;
  // A quantized attribute may be padded, and a colour may lack its alpha.
  const stride = source.geometry!.getVertexBuffer(kind)!.getSize();
  const length = width * source.getTotalVertices();
  if (stride === width && values.length === length) return new Float32Array(values);
  return new Float32Array(length).map((_, i) =>
    i % width < stride ? values[Math.floor(i / width) * stride + (i % width)] : 1,
  );
}

/** Sub-meshes may overlap or leave gaps, so their triangles are laid end to end. */
function groupsOf(source: Mesh): Triangles {
  const given = source.isUnIndexed ? null : source.geometry!.getIndices();
  const ranges = source.subMeshes.map(({ indexStart, indexCount, verticesStart, verticesCount }) =>
    given?.length ? { start: indexStart, count: indexCount } : { start: verticesStart, count: verticesCount },
  );
  const indices = new Uint32Array(ranges.reduce((sum, { count }) => sum + count, 0));
  let next = 0;
  for (const { start, count } of ranges) {
    if (ArrayBuffer.isView(given) && given.length > 0)
      indices.set(given.subarray(start, start + count), next);
    else for (let k = 0; k < count; k++) indices[next + k] = given?.length ? given[start + k] : start + k;
    next += count;
  }
  return { indices, groupSizes: ranges.map(({ count }) => count / 3) };
}

function skinOf(source: Mesh): MeshData['skin'] {
  const joined = (...kinds: string[]): Float32Array | undefined => {
    const [first, extra] = kinds.map((kind) => attribute(source, kind, 4));
    return first && extra
      ? new Float32Array(2 * first.length).map((_, i) => (i % 8 < 4 ? first : extra)[4 * (i >> 3) + (i % 4)])
      : first;
  };
  const joints = joined(VertexBuffer.MatricesIndicesKind, VertexBuffer.MatricesIndicesExtraKind);
  const weights = joined(VertexBuffer.MatricesWeightsKind, VertexBuffer.MatricesWeightsExtraKind);
  return source.skeleton && joints && weights ? { joints, weights } : undefined;
}

function targetsOf({ morphTargetManager: manager }: Mesh): MorphTarget[] {
  return Array.from({ length: manager?.numTargets ?? 0 }, (_, i) => manager!.getTarget(i));
}

/** Babylon stores where a target takes each value, not how far. */
function morphsOf(source: Mesh, positions: Float32Array): MeshData['morphs'] {
  const normals = source.morphTargetManager && attribute(source, VertexBuffer.NormalKind, 3);
  return targetsOf(source).map((target) => {
    const [toPositions, toNormals] = [target.getPositions() ?? positions, target.getNormals()];
    return {
      positions: positions.map((value, i) => toPositions[i] - value),
      normals: (toNormals && normals?.map((value, i) => toNormals[i] - value)) ?? undefined,
    };
  });
}

/** An attribute that only materials read, and its place among a vertex's `custom` floats. */
export interface CustomAttribute {
  kind: string;
  size: number;
  offset: number;
}

export interface SourceGeometry {
  data: MeshData;
  attributes: CustomAttribute[];
}

// The core takes these by name.
const KNOWN_KIND = /^(position|normal|tangent|color|uv2?|matrices.*)$/;
/** Where Babylon keeps morph targets without a texture. It captures the kind that is morphed. */
export const MORPH_KIND = /^(position|normal|tangent|color|uv2?(?=_))_?\d+$/;

const isCustom = (kind: string, { morphTargetManager: manager }: Mesh): boolean =>
  !KNOWN_KIND.test(kind) && !(manager?.isUsingTextureForTargets === false && MORPH_KIND.test(kind));

/** With `keepsJoints`, the surface's vertices get joints and weights too, which velocity needs. */
export function geometryOf(
  source: Mesh,
  options: SourceOptions | undefined,
  keepsJoints: boolean,
): SourceGeometry {
  const data = meshDataOf(source, options);
  const buffers = Object.entries(source.geometry!.getVertexBuffers() ?? {});
  const sizes = buffers
    .filter(([kind, buffer]) => isCustom(kind, source) && !buffer.getIsInstanced() && buffer.getData())
    .map(([kind, buffer]): [string, number] => [kind, buffer.getSize()]);
  if (keepsJoints && data.skin) {
    data.customJoints = Math.min(source.numBoneInfluencers, 4);
    sizes.unshift([VertexBuffer.MatricesIndicesKind, 4], [VertexBuffer.MatricesWeightsKind, 4]);
    if (source.numBoneInfluencers > 4) sizes.push([VertexBuffer.MatricesWeightsExtraKind, 4]);
  }
  let stride = 0;
  const attributes = sizes.map(([kind, size]) => ({ kind, size, offset: (stride += size) - size }));
  if (stride > 0) data.custom = new Float32Array(stride * source.getTotalVertices());
  for (const { kind, size, offset } of attributes) {
    // The heaviest four joints carry all of the weight.
    if (kind === VertexBuffer.MatricesWeightsExtraKind) continue;
    attribute(source, kind, size)!.forEach(
      (value, i) => (data.custom![stride * Math.floor(i / size) + offset + (i % size)] = value),
    );
  }
  return { data, attributes };
}

export function sameGeometry(a: unknown, b: unknown): boolean {
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b))
    return sameNumbers(a as Float32Array, b as Float32Array);
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => sameGeometry(Reflect.get(a, key), Reflect.get(b, key)));
}

/** The pose that the source would be drawn in. A skeleton or a target that it has lost since is at rest. */
export function poseOf(source: Mesh, { jointBounds, morphReach }: Deformation): Pose {
  const { skeleton } = source;
  // The passes run before Babylon prepares the skeletons of the meshes that it draws.
  skeleton?.prepare(true);
  const targets = targetsOf(source);
  return {
    joints: jointBounds.length > 0 ? skeleton?.getTransformMatrices(source).slice() : undefined,
    morphWeights: morphReach.map((_, i) => targets[i]?.influence ?? 0),
  };
}

export const copyCreases = (creases?: Creases): Creases | undefined =>
  creases && { edges: creases.edges?.slice?.(), sharpness: creases.sharpness?.slice?.() };

export function frontFaceOf(source: Mesh): 'ccw' | 'cw' {
  const orientation = source.material?.sideOrientation ?? source.sideOrientation;
  // Babylon names an orientation as it looks on screen, which a left-handed scene mirrors.
  const isCounterClockwise = orientation === Material.CounterClockWiseSideOrientation;
  return isCounterClockwise === source.getScene().useRightHandedSystem ? 'ccw' : 'cw';
}

/** A Babylon mesh's geometry, as the core takes it. */
export function meshDataOf(source: Mesh, options: SourceOptions = {}): MeshData {
  checkObject('options', options, '{ quads, faceSizes, creases }, or nothing');
  checkKeys('options.', options, ['quads', 'faceSizes', 'creases', 'cage']);
  const { quads, faceSizes, creases, cage } = options;
  // Quads that are found by their shape could join two of the faces.
  if (quads === true && faceSizes)
    refuse('options.faceSizes', 'and options.quads both give the faces', 'Leave one of them out');
  const field = `Mesh "${source.name}"`;
  const positions = attribute(source, VertexBuffer.PositionKind, 3);
  if (!positions)
    refuse(
      field,
      'has no positions',
      "Pass a mesh with geometry. A loaded model's root has none, but its children do",
    );

  return {
    positions,
    normals: attribute(source, VertexBuffer.NormalKind, 3),
    uvs: attribute(source, VertexBuffer.UVKind, 2),
    colors: attribute(source, VertexBuffer.ColorKind, 4),
    tangents: attribute(source, VertexBuffer.TangentKind, 4),
    uvs2: attribute(source, VertexBuffer.UV2Kind, 2),
    skin: skinOf(source),
    morphs: morphsOf(source, positions),
    ...(quads ? joinQuads(positions, groupsOf(source), quads) : groupsOf(source)),
    ...(quads === false && { faceSizes: 3 }),
    polygonSizes: faceSizes && Float32Array.from(faceSizes),
    creases: copyCreases(creases),
    cage,
    frontFace: frontFaceOf(source),
  };
}

/** The triangle lists at or under a node, and the sources of any instances there. */
export function tessellatableUnder(root: Node): Mesh[] {
  const meshes = [root, ...root.getDescendants()].map((node) =>
    (node as InstancedMesh).isAnInstance ? (node as InstancedMesh).sourceMesh : node,
  );
  return [...new Set(meshes)].filter(
    (mesh): mesh is Mesh =>
      mesh instanceof Mesh &&
      !(mesh instanceof ProxyMesh) &&
      mesh.getTotalVertices() > 0 &&
      !mesh.getClassName().includes('Line') &&
      [Material.TriangleFillMode, Material.WireFrameFillMode].includes(
        mesh.material?.fillMode ?? Material.TriangleFillMode,
      ),
  );
}
