import { texelsOf } from '../../io/images/decode.ts';
import { parseMeshFile } from '../../io/read/mesh-file.ts';
import { unzip } from '../../io/read/unzip.ts';
import type { Geometry } from '../../model/geometry.ts';
import { prepareGeometry } from '../../model/prepare.ts';

/** The slow parts of opening a model. They take and return plain data, so that a worker can run them. */
export const tasks = {
  unzip,
  parseMeshFile,
  texelsOf,
  prepareGeometry: async (geometry: Geometry, diagonal?: number) => prepareGeometry(geometry, diagonal),
};

export type Tasks = typeof tasks;
