/** A model as plain data, which can be sent to a worker. Materials are described as glTF describes them. */
import type { MeshData } from '../core/types.ts';
import type { MaskGroup } from './mask/marks.ts';

export interface Model {
  name: string;
  /** The axis that points up. Without one it is taken to be Y, and no writer turns the model. */
  up?: 'y' | 'z';
  /** The metres in one of its units. Without it, no writer scales the model. */
  unit?: number;
  meshes: ModelMesh[];
  materials: MaterialData[];
  images: ImageSource[];
}

/** Right-handed triangles, with linear colours and v running down. Without normals they are flat-shaded. */
export interface ModelMesh extends Omit<MeshData, 'faceSizes' | 'skin' | 'morphs' | 'cage'> {
  name: string;
  indices: Uint32Array;
  groupSizes: number[];
  /** For each group, its index among the model's materials. */
  materials: (number | undefined)[];
  /** The first triangle of each pair that is tessellated as one quad. */
  quads?: Uint32Array;
  /** For Catmull-Clark smoothing: the corners of each face. One with n corners is the next n - 2 triangles. */
  polygonSizes?: Uint16Array;
  /** Where it was refined, the mesh as its file had it, in the same space. Catmull-Clark smoothing takes that. */
  cage?: ModelMesh;
  /** Laid out as in glTF. Without it, the mesh is in the file's space already. */
  fileFromObject?: number[];
  /** One for each group, where a mask has divided them. @internal */
  maskGroups?: MaskGroup[];
  /** For its glTF node. A mesh that has them is written with its vertices as they are. @internal */
  extras?: Record<string, unknown>;
}

/** A glTF material, with its textures in place of their indices. */
export interface MaterialData {
  name?: string;
  pbrMetallicRoughness?: {
    baseColorFactor?: number[];
    metallicFactor?: number;
    roughnessFactor?: number;
    baseColorTexture?: TextureData;
    metallicRoughnessTexture?: TextureData;
  };
  normalTexture?: TextureData;
  occlusionTexture?: TextureData;
  emissiveTexture?: TextureData;
  emissiveFactor?: number[];
  alphaMode?: 'OPAQUE' | 'MASK' | 'BLEND';
  alphaCutoff?: number;
  doubleSided?: boolean;
  /** Each one's properties by their names in glTF. Those that end in `Texture` are `TextureData`. */
  extensions?: Record<string, Record<string, unknown>>;
}

export interface TextureData {
  /** An index among the model's images. */
  image: number;
  texCoord?: number;
  sampler: { wrapS?: number; wrapT?: number; magFilter?: number; minFilter?: number };
  transform?: { offset?: number[]; rotation?: number; scale?: number[] };
  /** A normal map's. */
  scale?: number;
  /** An occlusion map's. */
  strength?: number;
}

/** A file as it was opened, or where three or four channels come from. One that is absent is white. */
export type ImageSource = ImageFile | { channels: (Channel | undefined)[] };

export interface ImageFile {
  mimeType: string;
  bytes: Uint8Array;
}

/** One channel of an image, 0 being red. */
export interface Channel<Image = Texels> {
  image: Image;
  index: number;
  inverted?: boolean;
}

/** RGBA, with row 0 at v = 0. */
export interface Texels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** How many numbers a vertex has in each of a mesh's attributes. */
export const widths = { positions: 3, normals: 3, uvs: 2, colors: 4, tangents: 4, uvs2: 2 } as const;
export const attributeKeys = Object.keys(widths) as (keyof typeof widths)[];

export const countTriangles = (meshes: ModelMesh[]): number =>
  meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0);

/** A copy of a glTF material in which each texture, those of extensions too, is what `change` makes of it. */
export function mapTextures<Texture>(material: object, change: (texture: Texture) => unknown): object {
  return Object.fromEntries(
    Object.entries(material).map(([key, value]) => {
      if (typeof value !== 'object' || Array.isArray(value)) return [key, value];
      return [key, key.endsWith('Texture') ? change(value) : mapTextures(value, change)];
    }),
  );
}

/** Spread it over a mesh whose triangles are no longer those of its file. */
export const noFaces = { quads: undefined, polygonSizes: undefined, creases: undefined, cage: undefined };
