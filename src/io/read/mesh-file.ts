/** OBJ, STL and PLY: the formats that hold one mesh. */
import { checkGeometry } from '../../model/geometry.ts';
import { faceOutward } from '../../model/prepare.ts';
import { extensionOf, type MeshExtension } from '../file-roles.ts';
import { checkTriangles } from '../limits.ts';
import { parseObj } from './obj.ts';
import type { ParsedMesh } from './parsed-mesh.ts';
import { parsePly } from './ply.ts';
import { parseStl } from './stl.ts';

const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** By the file's extension. */
const parsers: Record<MeshExtension, (file: File) => Promise<ParsedMesh>> = {
  obj: async (file) => parseObj(await file.text()),
  stl: async (file) => parseStl(await bytesOf(file)),
  ply: async (file) => parsePly(await bytesOf(file)),
};

export async function parseMeshFile(file: File): Promise<ParsedMesh> {
  const parsed = await parsers[extensionOf(file) as MeshExtension](file);
  const { geometry, origin, remarks = [] } = parsed;
  checkTriangles(geometry.indices.length / 3);
  checkGeometry(geometry);
  faceOutward(geometry);
  if (!origin) return parsed;
  const moved = `lies too far from its origin for 32-bit positions. It opens, and is exported, with (${origin.join(', ')}) taken from them.`;
  return { ...parsed, remarks: [moved, ...remarks] };
}
