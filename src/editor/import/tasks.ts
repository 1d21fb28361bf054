import { texelsOf } from '../../io/images/decode.ts';
import { parseMeshFile } from '../../io/read/mesh-file.ts';
import { unzip } from '../../io/read/unzip.ts';
import type { Geometry } from '../../model/geometry.ts';
import type { ModelMesh } from '../../model/model.ts';
import { faceOutward } from '../../model/orient.ts';
import { prepareGeometry } from '../../model/prepare.ts';
import { heightsFor } from '../../model/thickness.ts';

/** The slow parts of opening a model. They take and return plain data, so that a worker can run them. */
export const tasks = {
  unzip,
  parseMeshFile,
  texelsOf,
  faceOutward: async (geometry: Geometry) => faceOutward(geometry),
  heightsFor: async (meshes: ModelMesh[]) => heightsFor({ name: '', meshes }),
  prepareGeometry: async (geometry: Geometry, diagonal?: number) => prepareGeometry(geometry, diagonal),
};

export type Tasks = typeof tasks;
