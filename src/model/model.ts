import type { MeshData } from '../core/types.ts';
import type { ImageSource } from '../io/write/images.ts';
import type { MaterialData } from '../io/write/materials.ts';

/** Right-handed, in the file's units, and counter-clockwise from outside. Without normals it is flat-shaded. */
export interface ExportMesh extends Omit<MeshData, 'frontFace'> {
  name: string;
  indices: Uint32Array;
  groupSizes: number[];
  /** For each group, its place among the model's materials. */
  materials: (number | undefined)[];
}

export interface ExportModel {
  name: string;
  meshes: ExportMesh[];
  materials: MaterialData[];
  images: ImageSource[];
}

/** A mesh as it was read back, in its own space and winding. */
export interface CapturedMesh extends ExportMesh {
  /** Laid out as in glTF. */
  fileFromObject: number[];
  frontFace: 'ccw' | 'cw';
}

export interface CapturedModel extends ExportModel {
  meshes: CapturedMesh[];
}

/** A file's bytes, in pieces, since one array might not hold them. */
export type Chunks = Uint8Array<ArrayBuffer>[];

/** Takes the share of the work that is done, from 0 to 1. */
export type OnProgress = (share: number) => void;
