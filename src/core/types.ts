/** A mesh of triangles, quads or both, in object space. */
export interface MeshData {
  positions: Float32Array;
  /** Without normals the mesh is smooth, and faces the side from which `frontFace` is seen. */
  normals?: Float32Array;
  /** Counter-clockwise by default, by the right-hand rule. */
  frontFace?: 'ccw' | 'cw';
  /** Without UVs, they are 0. */
  uvs?: Float32Array;
  indices?: Uint32Array | Uint16Array;
  /**
   * How many corners each face has, from 3 to 1,024, or one number for all. Without it they are triangles, and
   * Catmull-Clark smoothing looks for the quads that they were cut from.
   */
  faceSizes?: 3 | 4 | ArrayLike<number>;
  /** For a cage alone: the sizes of the polygons that its triangles make, in order. @internal */
  polygonSizes?: ArrayLike<number>;
  /** Other triangles to make the cage of. `polygonSizes` and `creases` are then theirs. @internal */
  cage?: MeshData;
  /** Edges that Catmull-Clark smoothing rounds less: two vertices for each, and a sharpness. From 10 on, it is sharp. */
  creases?: Creases;
  /** RGBA from 0 to 1. */
  colors?: Float32Array;
  /** XYZ, and a handedness of 1 or -1. */
  tangents?: Float32Array;
  /** A second set of UVs. */
  uvs2?: Float32Array;
  /** The same number of further floats for each vertex, which are interpolated. @internal */
  custom?: Float32Array;
  /** Says that `custom` begins with four joints and four weights, of which the GPU keeps this many. @internal */
  customJoints?: number;
  /** How many faces each material has, in order. Borders between them stay closed. */
  groupSizes?: number[];
  /** Four or eight joints for each vertex, and their weights. A view's `pose` moves them. */
  skin?: { joints: ArrayLike<number>; weights: ArrayLike<number> };
  /** What each target adds at a weight of 1. Without normals, they turn as the faces do. */
  morphs?: { positions: Float32Array; normals?: Float32Array }[];
}

export interface Creases {
  edges: Uint32Array;
  sharpness: Float32Array;
}

/** How a mesh is deformed before it is tessellated: morphs first, then the skin. What is left out stays at rest. */
export interface Pose {
  /** A matrix for each joint, from rest to posed object space. */
  joints?: ArrayLike<number>;
  morphWeights?: ArrayLike<number>;
}

/** A tessellated mesh. It keeps the input's winding. */
export interface Result extends Omit<
  MeshData,
  'skin' | 'morphs' | 'faceSizes' | 'creases' | 'cage' | 'polygonSizes'
> {
  normals: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
  /** Under `isolines`, two indices for each segment, and then there are no triangles. */
  lines?: Uint32Array;
}

export interface Bounds {
  min: [number, number, number];
  max: [number, number, number];
}

/** Matrices are 16 numbers, laid out as in glTF and Babylon's `Matrix.m`, in either handedness. */
export interface View {
  world?: ArrayLike<number>;
  view?: ArrayLike<number>;
  projection?: ArrayLike<number>;
  /** In pixels. */
  viewportHeight?: number;
  /** In seconds, for hooks. */
  time?: number;
  pose?: Pose;
  /** The instance count of the draw arguments. By default 1. */
  instances?: number;
  /** Culls nothing, whatever the settings say, since others see this tessellation too. @internal */
  shared?: boolean;
}

/** Row 0 is v = 0, and texel centres lie at (i + 0.5) / width. */
export interface HeightMap {
  width: number;
  height: number;
  data: Float32Array;
}

/** A rectangle of a map, in texels: its first column and row, and its size. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Red, green, blue and alpha from 0 to 1, laid out as a `HeightMap` is. */
export type ColorMap = HeightMap;

export type Density =
  /** Moves the input's own vertices only. */
  | { mode: 'none' }
  /** A quad can have two inside factors: along its first edge, and along its second. */
  | { mode: 'fixed'; factor: number; inside?: number | [number, number] }
  | { mode: 'distance'; factor: number; minDistance: number; maxDistance: number }
  | { mode: 'edge'; pixels: number; ignoreLens?: boolean }
  /**
   * Cuts until the triangles are within this many pixels of the true surface. An `evenness` above 0, up to 1, holds large
   * triangles to less than that.
   */
  | { mode: 'adaptive'; errorPixels: number; evenness?: number }
  /** No edge is longer than this, in object units. It needs no camera. */
  | { mode: 'length'; length: number }
  /** Cuts until the triangles are within this distance of the true surface, in object units. It needs no camera. */
  | { mode: 'tolerance'; error: number }
  | {
      mode: 'local';
      factor: number;
      center: [number, number, number];
      innerRadius: number;
      outerRadius: number;
      /** Also gives the whole factor wherever the stamp has left a mark. */
      keepTracks?: boolean;
    }
  /**
   * Four factors a patch, as a hull shader returns them: the edges opposite corners 0, 1 and 2, then the
   * inside. A quad has six: its edges at u = 0, v = 0, u = 1 and v = 1, then the inside along U and V.
   * An edge factor of 0 or less drops the patch. A shared edge takes one of its patches' values.
   */
  | { mode: 'perPatch'; factors: Float32Array };

export type Partitioning = 'integer' | 'pow2' | 'fractional_odd' | 'fractional_even';

export type Smoothing =
  | { method: 'phong' | 'pn'; strength: number }
  /** The limit surface of the mesh as a subdivision cage. Below a `strength` of 1, it lies on the way there. */
  | {
      method: 'catmull-clark';
      strength?: number;
      /** Whether a point with only one face is rounded off, as by default, or kept. */
      boundary?: 'smooth' | 'corners';
      /** Edges that fold by more than this are sharp, in radians. By default none is. */
      creaseAngle?: number;
    };

/** What a map holds outside 0 to 1. */
export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** Maps by UDIM number: 1001 covers UV 0 to 1, each next one lies one further along U, and 1011 begins the second row. */
export type Tiles<Kind = HeightMap> = Record<number, Kind>;

export interface Displacement {
  /**
   * Uploaded again only when this object changes, or in part when a `HeightField` says that it has. A texture's red is
   * read where it is, on the GPU.
   */
  map: HeightMap | GPUTexture | Tiles;
  /** A point moves by (height - midLevel) * scale, in object units. */
  scale: number;
  midLevel?: number;
  /** One for both axes, or for U and for V. By default an axis repeats if the map tiles or is laid more than once. */
  wrap?: Wrap | [Wrap, Wrap];
  /** Reads a blurred map where vertices are far apart, so that the surface does not crawl as they slide. */
  prefilter?: boolean;
  /** `base` suits a material whose normal map already shows the height map. */
  normals?: 'displaced' | 'base';
  /** The map's coordinates are the mesh's, times `tiling`, turned by `rotation` in radians, plus `offset`. */
  tiling?: [number, number];
  rotation?: number;
  offset?: [number, number];
  /** `triplanar` needs no UVs: it projects the map along each axis, once a unit, and blends by the normal. */
  mapping?: 'uv' | 'triplanar';
  /** In `world` units, the displacement is the same however the mesh is scaled or mirrored. */
  units?: 'object' | 'world';
  /**
   * Reads a `ColorMap` as vectors, each channel less `midLevel`: along U, V and the normal (`tangent`), or along
   * the axes (`object`).
   */
  vectors?: 'none' | 'tangent' | 'object';
  /** Multiplies the displacement, from 0 to 1, at the mesh's own UVs. */
  mask?: HeightMap;
  /** The displacement fades out towards this object Y and never reaches below it, which keeps a base flat. */
  flatBelow?: number;
  /** Up to 8 more maps, each blended onto the height so far. */
  layers?: Layer[];
}

/** Its weight is the product of `mask`, `vertexColor` and `byHeight`. It has its displacement's other settings. */
export interface Layer extends Pick<
  Displacement,
  'map' | 'scale' | 'midLevel' | 'wrap' | 'tiling' | 'rotation' | 'offset' | 'mapping' | 'mask'
> {
  /** At full weight, its height is added (the default), takes the place of the one below, or does so where it is higher. */
  blend?: 'add' | 'mix' | 'max';
  /** The channel of the mesh's colours that weighs it. */
  vertexColor?: 'r' | 'g' | 'b' | 'a';
  /** Its weight goes from 0 to 1 as the height so far goes from the first of these to the second. */
  byHeight?: [number, number];
}

/** A picture laid over a rectangle of the world, which adds (2 * red - 1) * alpha * height to world Y. */
export interface Stamp {
  /** Columns run along X, and rows along Z. A texture may change between runs; only the GPU can read one. */
  map: ColorMap | GPUTexture;
  /** World X and Z. */
  min: [number, number];
  max: [number, number];
  /** In world units. */
  height: number;
  /** `base` suits a material that already shades the stamp. */
  normals?: 'displaced' | 'base';
}

/** Each patch becomes as many lines as its inside factor. They lie across it, unless they have a length. */
export interface Isolines {
  /** The segments of each line. 0 makes no lines. */
  detail: number;
  /** Makes the lines hairs or blades of grass, which grow from scattered roots along the normal. In object units. */
  length?: number;
  /** Where a hair's tip bends to, in object space and in lengths of the hair. */
  lean?: [number, number, number];
  /** From 0 to 1: how much hairs differ in length and lean. */
  variation?: number;
}

export interface Settings {
  density: Density;
  /** Measures density on the rest pose, so that the pattern does not crawl as the mesh is deformed. */
  restDensity?: boolean;
  /** By default `integer` for `fixed`, `length` and `tolerance` density, else `fractional_odd`. */
  partitioning?: Partitioning;
  smoothing?: Smoothing;
  displacement?: Displacement;
  /**
   * One for each material group: its own displacement, `{}` for none, or `undefined` for the one above. Where two groups
   * meet, the one with the smaller scale holds the border.
   */
  groups?: ({ displacement?: Displacement } | undefined)[];
  /** Your own WGSL for factors and displacement, from `compileHooks`, with its parameters and textures. */
  hooks?: {
    program: HookProgram;
    parameters?: Record<string, number>;
    textures?: Record<string, HeightMap | GPUTexture>;
  };
  stamp?: Stamp;
  /** Makes each triangle three, around a centre raised by `length` object units. */
  poke?: { length: number };
  isolines?: Isolines;
  /** What becomes of patches outside the view. */
  cull?: 'none' | 'coarsen' | 'drop';
  /** Where `cull` applies, also lowers the factors of patches that face away from a perspective camera. */
  coarsenBack?: boolean;
  /** Above 64, large patches are split into pieces. By default 64, and under `length` and `tolerance` 16,384. */
  maxFactor?: number;
  maxTriangles?: number;
}

/** The faces of a Catmull-Clark cage. */
export interface CageStats {
  triangles: number;
  quads: number;
  /** Those with five corners or more. */
  polygons: number;
  /** Whether the quads were found among triangles. */
  isRecovered: boolean;
  /** These are kept sharp. */
  nonManifold: { edges: number; points: number };
}

/** What one run of the passes produced. */
export interface Stats {
  triangles: number;
  vertices: number;
  /** The segments, under `isolines`. The budget and the groups then count these. */
  lines?: number;
  /** The triangles of each material group. */
  groupSizes: number[];
  /** Where patches are split, these and the factors are those of the pieces. */
  patches: { total: number; visible: number; culled: number };
  /** Present under Catmull-Clark smoothing. */
  cage?: CageStats;
  /** Present where patches can be split. `exhausted` says that the budget ended it early. */
  split?: { inputPatches: number; exhausted: boolean };
  factors: {
    /** Over edge and inside factors of drawn patches, after rounding and the budget. */
    min: number;
    max: number;
    /** Drawn patches by inside factor: 1, then up to 2, 4, 8, 16, 32 and 64. */
    histogram: number[];
  };
  budget: {
    /** `maxTriangles`, or what the device can hold if that is less. */
    triangles: number;
    /** By the device's limits, or because an allocation failed. */
    loweredByDevice: boolean;
    /** The triangles that there would be without a budget. */
    demand: number;
    /** What factors were multiplied by to fit: 1 when nothing binds, 0 when only the input fits. */
    factorScale: number;
    /** The buffers held the result back. The next encode enlarges them. */
    growing: boolean;
  };
  /** Bytes on the GPU, and the output that the buffers have room for. */
  memory: { bufferBytes: number; mapBytes: number; triangleCapacity: number; vertexCapacity: number };
  /**
   * Present for a Babylon mesh with instances, thin instances or clones: how many copies there are, itself included,
   * how many of them are in view, and the triangles that those draw.
   */
  instances?: { count: number; visible: number; triangles: number };
  /** Present when the device has the `timestamp-query` feature. */
  gpuMilliseconds?: number;
}

/** What a renderer needs to draw the result with `drawIndexedIndirect`. */
export interface Output {
  vertexBuffer: GPUBuffer;
  /** 32-bit indices of a triangle list, or under `isolines` of a line list. */
  indexBuffer: GPUBuffer;
  /** The draw arguments are at offset 0. */
  indirectBuffer: GPUBuffer;
  layout: {
    arrayStride: number;
    attributes: Record<'position' | 'normal' | 'uv' | 'detail', { format: GPUVertexFormat; offset: number }>;
  };
  /** The draw arguments of material group `i` are at offset 20 * i. */
  groupBuffer: GPUBuffer;
  groupCount: number;
  /** A second vertex buffer, with those of the optional attributes that the mesh has. */
  extras?: {
    buffer: GPUBuffer;
    arrayStride: number;
    attributes: Partial<Record<'color' | 'tangent' | 'uv2', { format: GPUVertexFormat; offset: number }>>;
  };
  /** The mesh's `custom` floats, vertex by vertex. @internal */
  customBuffer?: GPUBuffer;
  vertexCapacity: number;
  triangleCapacity: number;
  /** Changes when the buffers are reallocated. */
  version: number;
}

/** An `override` in the hooks' source. With a range, as in `override size = 0.5; // 0 to 2`, it suits a slider. */
export interface HookParameter {
  name: string;
  default: number;
  range?: [min: number, max: number];
}

/** Compiled hooks, for the `hooks` setting of any mesh on the same device. */
export interface HookProgram {
  readonly source: string;
  readonly parameters: HookParameter[];
  /** The names of the textures that it declares. */
  readonly textures: string[];
  readonly usesTime: boolean;
  /** @internal */
  readonly usesCamera: boolean;
  /** @internal */
  readonly displaces: boolean;
  /** @internal */
  readonly setsFactors: boolean;
  /** @internal */
  readonly device: GPUDevice;
  /** The passes that call hooks, compiled with them: a `Kernel` at each one's index. @internal */
  readonly kernels: unknown[];
  /** The WGSL that takes the place of gpu/shaders/hooks.wgsl. @internal */
  readonly modules: { hooks: string };
}
