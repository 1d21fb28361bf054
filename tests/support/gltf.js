export const dataUri = (bytes) =>
  `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

/** One node, whose primitives share a unit square. */
export function gltf(primitives, changes = {}) {
  const square = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    scene: 0,
    nodes: [{ mesh: 0, name: 'square' }],
    meshes: [{ primitives: primitives.map((primitive) => ({ attributes: { POSITION: 0 }, ...primitive })) }],
    materials: [{ name: 'first' }, { name: 'second' }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: 4, min: [0, 0, 0], max: [1, 1, 0] },
      { bufferView: 1, componentType: 5121, type: 'SCALAR', count: 4 },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 48 },
      { buffer: 1, byteLength: 4 },
    ],
    buffers: [
      { uri: dataUri(square.buffer), byteLength: 48 },
      { uri: dataUri([0, 1, 3, 2]), byteLength: 4 },
    ],
    ...changes,
  };
  return new File(['\uFEFF', JSON.stringify(json)], 'square.GLTF');
}

/** The square's strip, with more accessors, numbered from 2. Each is its type and a typed array. */
export function gltfWith(arrays, attributes, changes) {
  const all = [
    ['VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)],
    ['SCALAR', Uint8Array.of(0, 1, 2, 3)],
    ...arrays,
  ];
  return gltf([{ mode: 5, indices: 1, material: 0, attributes: { POSITION: 0, ...attributes } }], {
    accessors: all.map(([type, values], bufferView) => ({
      bufferView,
      type,
      componentType: values instanceof Float32Array ? 5126 : 5121,
      count: values.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 }[type],
      ...(bufferView === 0 && { min: [0, 0, 0], max: [1, 1, 0] }),
    })),
    bufferViews: all.map(([, { byteLength }], buffer) => ({ buffer, byteLength })),
    buffers: all.map(([, { buffer, byteLength }]) => ({ uri: dataUri(buffer), byteLength })),
    ...changes,
  });
}

const required = (...names) => ({ extensionsUsed: names, extensionsRequired: names });

/** As Blender writes a scene with a lamp. */
export const lit = () =>
  gltf([{ mode: 5 }], {
    ...required('KHR_lights_punctual'),
    extensions: { KHR_lights_punctual: { lights: [{ type: 'point' }] } },
    nodes: [{ mesh: 0, extensions: { KHR_lights_punctual: { light: 0 } } }],
  });

/** Under a node at Z = 5: a square from X = 10 to 11, and a mirrored one from X = 18 to 20. */
export const instanced = () =>
  gltfWith(
    [
      ['VEC3', Float32Array.of(10, 0, 0, 20, 0, 0)],
      ['VEC3', Float32Array.of(1, 1, 1, -2, 1, 1)],
    ],
    {},
    {
      ...required('EXT_mesh_gpu_instancing'),
      nodes: [
        {
          mesh: 0,
          translation: [0, 0, 5],
          extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2, SCALE: 3 } } },
        },
      ],
    },
  );

/** Its one joint lifts it by 3. */
export const skinned = () =>
  gltfWith(
    [
      ['VEC4', new Uint8Array(16)],
      ['VEC4', new Float32Array(16).map((_, i) => Number(i % 4 === 0))],
    ],
    { JOINTS_0: 2, WEIGHTS_0: 3 },
    {
      scenes: [{ nodes: [0, 1] }],
      nodes: [{ mesh: 0, skin: 0 }, { translation: [0, 3, 0] }],
      skins: [{ joints: [1] }],
    },
  );

export const layeredMaterial = {
  extensions: {
    KHR_materials_transmission: { transmissionFactor: 0.75 },
    KHR_materials_volume: { thicknessFactor: 0.25, attenuationDistance: 2, attenuationColor: [1, 0.5, 0] },
    KHR_materials_ior: { ior: 1.33 },
    KHR_materials_clearcoat: { clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.25 },
    KHR_materials_sheen: { sheenColorFactor: [0.5, 0, 0], sheenRoughnessFactor: 0.5 },
    KHR_materials_specular: { specularFactor: 0.5 },
  },
};
