/** The slow parts of opening a model. They take and return plain data, so that a worker can run them. */
import { checkTriangles } from '../../io/limits.ts';
import { checkGeometry, type Geometry, type ParsedModel } from '../../model/geometry.ts';
import { withNormals } from '../../model/normals.ts';
import { parseObj } from '../../io/read/obj.ts';
import { faceOutward } from '../../model/prepare.ts';
import { parsePly } from '../../io/read/ply.ts';
import { refine } from '../../model/refine.ts';
import { parseStl } from '../../io/read/stl.ts';
import { unzip } from '../../io/read/unzip.ts';

const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

export const tasks = {
  unzip,

  async parse(file: File): Promise<ParsedModel> {
    const model = /\.obj$/i.test(file.name)
      ? parseObj(await file.text())
      : (/\.stl$/i.test(file.name) ? parseStl : parsePly)(await bytesOf(file));
    checkTriangles(model.geometry.indices.length / 3);
    checkGeometry(model.geometry);
    faceOutward(model.geometry);
    return model;
  },

  /** Makes missing normals, and with `maxEdge` refines a CAD part. */
  async complete(geometry: Geometry, maxEdge?: number): Promise<Geometry> {
    checkGeometry(geometry);
    return maxEdge ? refine(withNormals(geometry), maxEdge) : withNormals(geometry);
  },
};

export type Tasks = typeof tasks;
