/** OBJ, STL, PLY and 3MF: the formats that open as one mesh. */
import { checkGeometry } from '../../model/geometry.ts';
import { faceOutward } from '../../model/orient.ts';
import type { Space } from '../../model/units.ts';
import { extensionOf, type MeshExtension } from '../file-roles.ts';
import { checkTriangles } from '../limits.ts';
import { spaces } from '../spaces.ts';
import { remarksOnTurning } from './files.ts';
import { parseObj } from './obj.ts';
import type { ParsedMesh } from './parsed-mesh.ts';
import { parsePly } from './ply.ts';
import { parseStl } from './stl.ts';
import { parse3mf } from './three-mf.ts';

const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** By the file's extension. */
const parsers: Record<MeshExtension, (file: File) => Promise<ParsedMesh>> = {
  obj: async (file) => parseObj(await file.text()),
  stl: async (file) => parseStl(await bytesOf(file)),
  ply: async (file) => parsePly(await bytesOf(file)),
  '3mf': parse3mf,
};

export async function parseMeshFile(file: File): Promise<ParsedMesh & Space> {
  const extension = extensionOf(file) as MeshExtension;
  const parsed = { ...spaces[extension], ...(await parsers[extension](file)) };
  const { origin, remarks = [] } = parsed;
  checkTriangles(parsed.geometry.indices.length / 3);
  checkGeometry(parsed.geometry);
  const { geometry, turned } = faceOutward(parsed.geometry);
  const moved = origin
    ? [
        `lies too far from its origin for 32-bit positions. It opens, and is exported, with (${origin.join(', ')}) taken from them.`,
      ]
    : [];
  return { ...parsed, geometry, remarks: [...moved, ...remarks, ...remarksOnTurning(turned)] };
}
