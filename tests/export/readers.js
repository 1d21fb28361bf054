import { strFromU8, unzipSync } from 'fflate';
import validator from 'gltf-validator';
import { OBJLoader } from 'three/examples/jsm/loaders/OBJLoader.js';
import { STLLoader } from 'three/examples/jsm/loaders/STLLoader.js';

const soup = (corners) => ({
  positions: Float32Array.from(corners),
  indices: new Uint32Array(corners.length / 3).map((_, i) => i),
});

export const cornersOf = ({ positions, indices }) =>
  Array.from(indices).flatMap((vertex) => [0, 1, 2].map((axis) => positions[3 * vertex + axis]));

export function parseGlb(bytes) {
  const jsonLength = new DataView(bytes.buffer).getUint32(12, true);
  const json = JSON.parse(strFromU8(bytes.subarray(20, 20 + jsonLength)));
  const view = (index) => {
    const { byteOffset, byteLength } = json.bufferViews[index];
    return bytes.slice(28 + jsonLength + byteOffset, 28 + jsonLength + byteOffset + byteLength);
  };
  const values = (index) => {
    const { bufferView, type } = json.accessors[index];
    return new (type === 'SCALAR' ? Uint32Array : Float32Array)(view(bufferView).buffer);
  };
  return { json, view, values, primitives: json.meshes.flatMap(({ primitives }) => primitives) };
}

/** Each takes a file's bytes, and gives its triangles with three vertices each. */
export const readers = {
  stl: (bytes) => soup(new STLLoader().parse(bytes.buffer).attributes.position.array),
  obj: (bytes) =>
    soup(
      new OBJLoader()
        .parse(strFromU8(bytes))
        .children.flatMap(({ geometry }) => Array.from(geometry.attributes.position.array)),
    ),
  glb(bytes) {
    const { primitives, values } = parseGlb(bytes);
    return soup(
      primitives.flatMap(({ attributes, indices }) =>
        cornersOf({ positions: values(attributes.POSITION), indices: values(indices) }),
      ),
    );
  },
  '3mf'(bytes) {
    const xml = strFromU8(unzipSync(bytes)['3D/3dmodel.model']);
    const numbers = (tag) =>
      [...xml.matchAll(new RegExp(`<${tag} \\w+="(.*?)" \\w+="(.*?)" \\w+="(.*?)"/>`, 'g'))].flatMap(
        (match) => match.slice(1).map(Number),
      );
    return soup(cornersOf({ positions: numbers('vertex'), indices: numbers('triangle') }));
  },
};

/** Positive when a closed mesh faces outward. */
export function volumeOf({ positions: p }) {
  let sum = 0;
  for (let i = 0; i < p.length; i += 9) {
    for (const [x, y, z] of [
      [0, 1, 2],
      [1, 2, 0],
      [2, 0, 1],
    ])
      sum += p[i + x] * (p[i + 3 + y] * p[i + 6 + z] - p[i + 3 + z] * p[i + 6 + y]);
  }
  return sum / 6;
}

/** The Khronos validator's errors. */
export async function gltfErrors(bytes) {
  const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0).slice(0, 5);
}
