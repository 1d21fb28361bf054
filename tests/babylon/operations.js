/**
 * Things that an application does to a mesh. Each gets a mesh that has been drawn, and these tools:
 * - `look(texture)` adds a picture to those that are compared. One more is taken at the end.
 * - `note(value)` adds a value that must be equal.
 * - `make(prepare)` resolves to another mesh of the same kind.
 * A pair has a function that prepares the mesh before it is tessellated, and then the operation.
 */
import '@babylonjs/core/Animations/animatable.js';
import { Animation } from '@babylonjs/core/Animations/animation.js';
import { AssetContainer, KeepAssets } from '@babylonjs/core/assetContainer.js';
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Buffer } from '@babylonjs/core/Buffers/buffer.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { GPUPicker } from '@babylonjs/core/Collisions/gpuPicker.js';
import '@babylonjs/core/Culling/Octrees/octreeSceneComponent.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import '@babylonjs/core/Engines/AbstractEngine/abstractEngine.query.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/engine.multiRender.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/engine.query.js';
import { FrameGraph } from '@babylonjs/core/FrameGraph/frameGraph.js';
import { FrameGraphObjectRendererTask } from '@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js';
import { FrameGraphClearTextureTask } from '@babylonjs/core/FrameGraph/Tasks/Texture/clearTextureTask.js';
import { GlowLayer } from '@babylonjs/core/Layers/glowLayer.js';
import { SelectionOutlineLayer } from '@babylonjs/core/Layers/selectionOutlineLayer.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import '@babylonjs/core/Materials/material.decalMap.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Plane } from '@babylonjs/core/Maths/math.plane.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Viewport } from '@babylonjs/core/Maths/math.viewport.js';
import '@babylonjs/core/Meshes/abstractMesh.decalMap.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateDecal } from '@babylonjs/core/Meshes/Builders/decalBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { MeshUVSpaceRenderer } from '@babylonjs/core/Meshes/meshUVSpaceRenderer.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import '@babylonjs/core/Rendering/boundingBoxRenderer.js';
import '@babylonjs/core/Rendering/edgesRenderer.js';
import '@babylonjs/core/Rendering/outlineRenderer.js';

const set = (members) => (mesh) => Object.assign(mesh, members);
const setOnMaterial = (members) => (mesh) => Object.assign(mesh.material, members);
const setOnScene = (members) => (mesh) => Object.assign(mesh.getScene(), members);

/** Half the size, at a place along X. */
export function aside(node, x) {
  node.scaling.setAll(0.5);
  node.position.x = x;
  return node;
}

export const placeAt = (x, z = 0) => Matrix.Scaling(0.5, 0.5, 0.5).multiply(Matrix.Translation(x, 0, z));

export function painted(scene, ...color) {
  const emissiveColor = new Color3(...color);
  return Object.assign(new StandardMaterial('paint', scene), { emissiveColor, disableLighting: true });
}

export function box(scene, size, ...position) {
  const material = painted(scene, 1, 0, 0);
  return Object.assign(CreateBox('box', { size }, scene), { material, position: new Vector3(...position) });
}

export const checker = (scene) =>
  RawTexture.CreateRGBATexture(
    Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255, 255, 255, 0, 255),
    ...[2, 2, scene, false, false, 1],
  );

/** A linear function of the UVs has the same value at a point of the surface, however that is cut. */
export function setByUv(mesh, kind, at) {
  const uvs = mesh.getVerticesData('uv');
  const values = Array.from({ length: uvs.length / 2 }, (_, i) => at(uvs[2 * i], uvs[2 * i + 1]));
  mesh.setVerticesData(kind, values.flat(), true, values[0].length);
}

const shifted = (mesh, x) => mesh.getVerticesData('position').map((value, i) => value + (i % 3 ? 0 : x));

export function skin(mesh) {
  setByUv(mesh, 'matricesIndices', () => [0, 0, 0, 0]);
  setByUv(mesh, 'matricesWeights', () => [1, 0, 0, 0]);
  mesh.skeleton = new Skeleton('skeleton', 'skeleton', mesh.getScene());
  new Bone('bone', mesh.skeleton, null, Matrix.Identity());
}

export const moveBone = ({ skeleton }, x = 0.6) => (skeleton.bones[0].position = new Vector3(x, 0, 0));

export function morph(mesh, useTextureToStoreTargets = true) {
  const target = new MorphTarget('target', 0.1, mesh.getScene());
  target.setPositions(shifted(mesh, 1));
  const manager = Object.assign(new MorphTargetManager(mesh.getScene()), { useTextureToStoreTargets });
  manager.addTarget(target);
  mesh.morphTargetManager = manager;
}

const applyMorph = (mesh) => (mesh.morphTargetManager.getTarget(0).influence = 0.6);

/** It shows an attribute as red and green. */
function shader(scene, attribute, isWgsl = scene.getEngine().isWebGPU) {
  const sources = isWgsl
    ? {
        vertexSource: `attribute position: vec3f; attribute ${attribute}: vec2f;
          uniform worldViewProjection: mat4x4f; varying value: vec2f;
          @vertex fn main(input: VertexInputs) -> FragmentInputs {
            vertexOutputs.position = uniforms.worldViewProjection * vec4f(vertexInputs.position, 1);
            vertexOutputs.value = vertexInputs.${attribute}; }`,
        fragmentSource: `varying value: vec2f;
          @fragment fn main(input: FragmentInputs) -> FragmentOutputs {
            fragmentOutputs.color = vec4f(fragmentInputs.value, 1, 1); }`,
      }
    : {
        vertexSource: `attribute vec3 position; attribute vec2 ${attribute};
          uniform mat4 worldViewProjection; varying vec2 value;
          void main() { gl_Position = worldViewProjection * vec4(position, 1.0); value = ${attribute}; }`,
        fragmentSource: 'varying vec2 value; void main() { gl_FragColor = vec4(value, 1.0, 1.0); }',
      };
  return new ShaderMaterial('shader', scene, sources, {
    attributes: ['position', attribute],
    uniforms: ['worldViewProjection'],
    shaderLanguage: Number(isWgsl),
  });
}

/** Its frustum is fixed, since a tessellated mesh has wider bounds. The shadow falls on a floor. */
export function shadowsIn(scene) {
  const sun = new DirectionalLight('sun', new Vector3(1, -0.6, -0.3), scene);
  sun.position = new Vector3(-5, 3, 1.5);
  Object.assign(sun, { shadowMinZ: 0, shadowMaxZ: 12, shadowFrustumSize: 6 });
  const floor = Object.assign(box(scene, 6, 0, -3.1, 0), { material: null, receiveShadows: true });
  sun.includedOnlyMeshes.push(floor);
  return Object.assign(new ShadowGenerator(64, sun), { bias: 0.005 });
}

function inContainer(mesh) {
  const container = new AssetContainer(mesh.getScene());
  container.meshes.push(mesh);
  container.removeAllFromScene();
  return container;
}

function sideCamera(scene) {
  const camera = new FreeCamera('side', new Vector3(3, 1, 0.5), scene);
  camera.setTarget(Vector3.Zero());
  return camera;
}

async function fromNearAndFar({ scene, look }) {
  await look();
  scene.activeCamera.position.scaleInPlace(1.5);
  await look();
  scene.activeCamera.position.scaleInPlace(1 / 1.5);
}

export const downAt = (x, z) => new Ray(new Vector3(x, 5, z), Vector3.Down());
export const hitOf = ({ pickedMesh, pickedPoint }) => [pickedMesh?.name, pickedPoint?.y.toFixed(2)];
const freeze = (scene) => new Promise((resolve) => scene.freezeActiveMeshes(false, resolve));

function decalWherePicked(scene) {
  const pick = scene.pickWithRay(downAt(0.1, -0.3));
  const options = { position: pick.pickedPoint, normal: Vector3.Up(), size: new Vector3(0.8, 0.8, 1) };
  const material = Object.assign(painted(scene, 1, 0, 0), { zOffset: -2 });
  CreateDecal('decal', pick.pickedMesh, options).material = material;
}

export const operations = {
  // Transforms
  'position, rotation and scaling'(mesh) {
    aside(mesh, 0.5).rotation.set(0.3, 1, 0);
  },
  rotationQuaternion: set({ rotationQuaternion: Quaternion.FromEulerAngles(-0.5, 1, 0) }),
  'a mirroring scale': (mesh) => mesh.scaling.set(-1, 1.3, 0.6),
  setPivotPoint: (mesh) => mesh.setPivotPoint(new Vector3(1, 0, 0)).addRotation(0, 0, -0.5),
  lookAt: (mesh) => mesh.lookAt(new Vector3(1, 1, 1)),
  parent: (mesh, { scene }) => (mesh.parent = aside(new TransformNode('parent', scene), 0.7)),
  'a child': (mesh, { scene }) => (box(scene, 0.5, 1, 1, 0).parent = aside(mesh, 0)),
  getChildren(mesh, { scene, note }) {
    box(scene, 0.5, 1, 1, 0).parent = mesh;
    note([mesh.getChildren().length, mesh.getDescendants().length]);
  },
  billboardMode: set({ billboardMode: Mesh.BILLBOARDMODE_ALL }),
  infiniteDistance: set({ infiniteDistance: true, position: new Vector3(0.5, -2, 4) }),
  async freezeWorldMatrix(mesh, { look }) {
    mesh.freezeWorldMatrix(placeAt(0.7));
    mesh.position.x = -0.7;
    await look();
    mesh.unfreezeWorldMatrix();
  },
  beginDirectAnimation(mesh, { scene }) {
    const animation = new Animation('slide', 'position.x', 1, Animation.ANIMATIONTYPE_FLOAT);
    animation.setKeys([0, 1].map((frame) => ({ frame, value: 0.7 })));
    scene.beginDirectAnimation(mesh, [animation], 0, 1, true);
  },
  attachToBone: [
    () => undefined,
    async (mesh, { make }) => {
      const holder = await make(skin);
      moveBone(aside(holder, -1.2), 1);
      aside(mesh, 3).attachToBone(holder.skeleton.bones[0], holder);
    },
  ],

  normalizeToUnitCube: (mesh) => mesh.normalizeToUnitCube(),
  intersectsPoint: (mesh, { note }) =>
    note([0.5, 1.5].map((y) => mesh.intersectsPoint(new Vector3(0, y, 0)))),

  // Whether it is drawn
  async isVisible(mesh, { look }) {
    mesh.isVisible = !mesh.isVisible;
    await look();
    mesh.isVisible = !mesh.isVisible;
  },
  async 'setEnabled on its parent'(mesh, { scene, look }) {
    (mesh.parent = new TransformNode('parent', scene)).setEnabled(false);
    await look();
    mesh.parent.setEnabled(true);
  },
  visibility: set({ visibility: 0.4 }),
  layerMask: set({ layerMask: 0x10000000 }),
  dispose: (mesh) => mesh.dispose(),
  'dispose without recursion'(mesh, { scene, note }) {
    mesh.dispose(true, true);
    note([scene.meshes.length, mesh.isDisposed()]);
  },
  async 'removeMesh with its children'(mesh, { scene, look }) {
    scene.removeMesh(mesh, true);
    await look();
    scene.addMesh(Object.assign(mesh, { visibility: 0.5 }));
  },
  async 'removeMesh and addMesh'(mesh, { scene, look }) {
    scene.removeMesh(mesh);
    await look();
    scene.addMesh(mesh);
  },
  async ignoreCameraMaxZ(mesh, { scene, look }) {
    scene.activeCamera.maxZ = 3.2;
    await look();
    mesh.ignoreCameraMaxZ = true;
  },
  async alwaysSelectAsActiveMesh(mesh, { scene, look, note }) {
    mesh.position.x = 50;
    await look();
    note(scene.isActiveMesh(mesh));
    mesh.alwaysSelectAsActiveMesh = true;
    await look();
    note(scene.isActiveMesh(mesh));
  },
  async 'an occlusion query'(mesh, { scene, look, note }) {
    Object.assign(mesh, { occlusionType: Mesh.OCCLUSION_TYPE_STRICT, renderingGroupId: 1 });
    scene.setRenderingAutoClearDepthStencil(1, false);
    const wall = box(scene, 1, 0, 1.4, -2);
    const lookUntil = async (isOccluded) => {
      for (let i = 0; i < 20 && (i < 2 || mesh.isOccluded !== isOccluded); i++) await look(null);
      note(mesh.isOccluded);
    };
    await lookUntil(true);
    wall.position.x = 0.9;
    await lookUntil(false);
  },

  // Levels of detail
  async 'addLODLevel with an ordinary level'(mesh, tools) {
    mesh.addLODLevel(4.5, box(tools.scene, 1, 0, 0, 0));
    await fromNearAndFar(tools);
  },
  async 'addLODLevel with nothing'(mesh, tools) {
    mesh.addLODLevel(4.5, null);
    await fromNearAndFar(tools);
  },
  async 'being a level of detail'(mesh, tools) {
    const master = box(tools.scene, 1, 0.4, 0, 0).addLODLevel(4.5, mesh);
    await fromNearAndFar(tools);
    master.removeLODLevel(mesh);
  },
  async 'levels of detail for instances'(mesh, tools) {
    const level = Object.assign(await tools.make(), { material: painted(tools.scene, 0, 1, 0) });
    aside(mesh, -0.6).addLODLevel(5, level);
    mesh.createInstance('far').position.set(1.5, 0, 3);
    await fromNearAndFar(tools);
  },

  // Copies
  clone: (mesh) => aside(aside(mesh, -0.6).clone('clone'), 0.6),
  'clone without children': (mesh) => aside(aside(mesh, -0.6).clone('clone', null, true), 0.6),
  'clone of its parent'(mesh, { scene }) {
    mesh.parent = aside(new TransformNode('parent', scene), -0.6);
    aside(mesh.parent.clone('clone'), 0.6);
  },
  async 'a clone of a clone, after the original is disposed'(mesh, { look }) {
    const clone = aside(mesh.clone('clone'), 0.6);
    mesh.dispose();
    await look();
    aside(clone.clone('second'), -0.6);
  },
  'a clone with its own skeleton': [
    skin,
    (mesh) => moveBone(Object.assign(aside(mesh, -0.6).clone(), { skeleton: mesh.skeleton.clone('') }), 2.4),
  ],
  'a clone with its own geometry'(mesh) {
    const clone = aside(mesh, -0.6).clone('clone').makeGeometryUnique();
    clone.setVerticesData('position', shifted(clone, 2.4));
  },
  instantiateHierarchy: (mesh) => aside(aside(mesh, -0.6).instantiateHierarchy(), 0.6),
  async createInstance(mesh, { look }) {
    const instance = aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    await look();
    mesh.isVisible = false;
    await look();
    mesh.isVisible = true;
    instance.dispose();
  },
  'instances of a disabled source'(mesh) {
    for (const x of [-0.6, 0.6]) aside(mesh.createInstance('instance'), x);
    mesh.setEnabled(false);
  },
  'a mirrored instance': (mesh) => (aside(aside(mesh, -0.6).createInstance('mirrored'), 0.6).scaling.x *= -1),
  'a billboard instance'(mesh) {
    aside(aside(mesh, -0.6).createInstance('instance'), 0.6).billboardMode = Mesh.BILLBOARDMODE_Y;
  },
  'a clone of an instance': (mesh) => aside(aside(aside(mesh, -1).createInstance('first'), 0).clone(''), 1),
  instanceColor(mesh) {
    aside(mesh, -0.6).registerInstancedBuffer('instanceColor', 4);
    mesh.instancedBuffers.instanceColor = new Color4(1, 0, 0, 1);
    aside(mesh.createInstance('instance'), 0.6).instancedBuffers.instanceColor = new Color4(0, 1, 0, 1);
  },
  async manualUpdateOfWorldMatrixInstancedBuffer(mesh, { look }) {
    aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    await look();
    mesh.manualUpdateOfWorldMatrixInstancedBuffer = true;
    placeAt(0.6, 1).copyToArray(mesh.worldMatrixInstancedBuffer, 16);
  },
  async 'thinInstanceAdd and thinInstanceCount'(mesh, { look }) {
    mesh.thinInstanceAdd([placeAt(-0.6), placeAt(0.6), placeAt(0, 1.5)]);
    await look();
    mesh.thinInstanceCount = 2;
    await look();
    mesh.thinInstanceSetBuffer('matrix', null);
  },
  'thin instances with colours, under a turned mesh'(mesh) {
    mesh.thinInstanceAdd([placeAt(-0.6), placeAt(0.6)]);
    mesh.thinInstanceSetBuffer('color', Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1), 4);
    mesh.rotation.y = 0.7;
  },
  'a clone with thin instances'(mesh) {
    mesh.thinInstanceAdd([placeAt(-0.6), placeAt(0.6)]);
    mesh.clone('clone', { cloneThinInstances: true }).position.z = 1.5;
  },
  'forcedInstanceCount with thin instances'(mesh) {
    mesh.thinInstanceAdd([placeAt(-0.6), placeAt(0.6), placeAt(0, 1.5)]);
    mesh.forcedInstanceCount = 2;
  },

  'forcedInstanceCount with instanced buffers'(mesh, { scene }) {
    const matrices = new Buffer(
      scene.getEngine(),
      [...placeAt(-0.6).m, ...placeAt(0.6).m],
      false,
      16,
      false,
      true,
    );
    for (const row of [0, 1, 2, 3])
      mesh.setVerticesBuffer(matrices.createVertexBuffer(`world${row}`, 4 * row, 4));
    mesh.forcedInstanceCount = 2;
  },

  // Asset containers
  async 'removeAllFromScene and addAllToScene'(mesh, { look }) {
    const container = inContainer(mesh);
    await look();
    container.addAllToScene();
  },
  async 'being tessellated in a container'(mesh, { look, make }) {
    let container;
    aside(mesh, -0.6);
    aside(await make((other) => (container = inContainer(other))), 0.6);
    await look();
    container.addAllToScene();
    await look();
    container.dispose();
  },
  async moveAllFromScene(mesh, { scene, look }) {
    const container = new AssetContainer(scene);
    container.moveAllFromScene(
      Object.assign(new KeepAssets(), { cameras: scene.cameras, lights: scene.lights }),
    );
    await look();
    container.addAllToScene();
    await look();
    container.removeAllFromScene();
    aside(container.instantiateModelsToScene().rootNodes[0], 0.6);
  },
  instantiateModelsToScene(mesh) {
    const container = inContainer(Object.assign(mesh, { visibility: 0.5 }));
    for (const x of [-0.6, 0.6]) aside(container.instantiateModelsToScene().rootNodes[0], x);
  },
  'instantiateModelsToScene, with instances'(mesh) {
    const container = inContainer(mesh);
    for (const x of [-0.6, 0.6])
      aside(
        container.instantiateModelsToScene(undefined, false, { doNotInstantiate: false }).rootNodes[0],
        x,
      );
  },

  // Materials and attributes
  'no material'(mesh, { scene }) {
    scene.defaultMaterial.diffuseColor.set(1, 0, 0);
    mesh.material = null;
  },
  PBRMaterial(mesh, { scene }) {
    mesh.material = Object.assign(new PBRMaterial('pbr', scene), { metallic: 0, albedoColor: Color3.Red() });
  },
  NodeMaterial(mesh, { scene }) {
    mesh.material = new NodeMaterial('node', scene, { shaderLanguage: Number(scene.getEngine().isWebGPU) });
    mesh.material.setToDefault();
    mesh.material.build();
  },
  'a ShaderMaterial with a custom attribute': [
    (mesh) => setByUv(mesh, 'wind', (u, v) => [v, u]),
    (mesh, { scene }) => (mesh.material = shader(scene, 'wind')),
  ],
  'a custom attribute that comes later'(mesh, { scene }) {
    setByUv(mesh, 'color9', (u, v) => [v, u]);
    mesh.material = shader(scene, 'color9');
  },
  ...Object.fromEntries(
    ['uv2', 'uv3', 'uv6'].map((kind) => [
      kind,
      (mesh, { scene }) => {
        setByUv(mesh, kind, (u, v) => [v, 1 - u]);
        mesh.material.diffuseTexture = Object.assign(checker(scene), { coordinatesIndex: kind[2] - 1 });
      },
    ]),
  ),
  async 'vertex colours and alpha'(mesh, { look }) {
    setByUv(mesh, 'color', (u, v) => [u, v, 1, u]);
    await look();
    mesh.hasVertexAlpha = true;
    await look();
    mesh.removeVerticesData('color');
    mesh.resetDrawCache();
  },
  'an alpha test'(mesh, { scene }) {
    mesh.material.diffuseTexture = Object.assign(checker(scene), { hasAlpha: true });
  },
  async 'a frozen material'(mesh, { look }) {
    mesh.material.freeze();
    await look();
    aside(mesh, 0.6);
  },
  wireframe: setOnMaterial({ wireframe: true }),
  pointsCloud: setOnMaterial({ pointsCloud: true }),
  overrideRenderingFillMode: set({ overrideRenderingFillMode: StandardMaterial.WireFrameFillMode }),
  sideOrientation: (mesh) => (mesh.sideOrientation = 1 - mesh.sideOrientation),
  needDepthPrePass: setOnMaterial({ needDepthPrePass: true, alpha: 0.5 }),
  separateCullingPass: setOnMaterial({ separateCullingPass: true, backFaceCulling: false, alpha: 0.5 }),
  setMaterialForRenderPass(mesh, { scene }) {
    mesh.setMaterialForRenderPass(scene.activeCamera.renderPassId, painted(scene, 0, 1, 0));
  },
  'sub-meshes with a MultiMaterial'(mesh, { scene }) {
    const [vertices, half] = [mesh.getTotalVertices(), mesh.getTotalIndices() / 2];
    mesh.releaseSubMeshes();
    for (const index of [0, 1]) new SubMesh(index, 0, vertices, index * half, half, mesh);
    const subMaterials = [mesh.material, painted(scene, 0, 1, 0)];
    mesh.material = Object.assign(new MultiMaterial('both', scene), { subMaterials });
  },
  'dropping a sub-mesh'(mesh) {
    mesh.subdivide(2);
    mesh.subMeshes.shift();
  },
  'shortening a sub-mesh': (mesh) => (mesh.subMeshes[0].indexCount /= 2),

  // Geometry
  subdivide: (mesh) => aside(mesh, 0.5).subdivide(4),
  setVerticesData: (mesh) => mesh.setVerticesData('position', shifted(mesh, 0.6)),
  updateVerticesData(mesh) {
    mesh.updateVerticesData('position', shifted(mesh, 0.6), true);
  },
  setIndices: (mesh) => mesh.setIndices(mesh.getIndices().slice(0, mesh.getTotalIndices() / 2)),
  bakeCurrentTransformIntoVertices(mesh) {
    mesh.position.x = 0.5;
    mesh.rotation.y = 1;
    mesh.bakeCurrentTransformIntoVertices();
  },
  convertToUnIndexedMesh: (mesh) => aside(mesh, 0.5).convertToUnIndexedMesh(),
  'a skeleton': [skin, (mesh) => moveBone(mesh)],
  'a skeleton that comes later'(mesh) {
    skin(mesh);
    moveBone(mesh);
  },
  async 'a skeleton that comes and goes'(mesh, { look }) {
    skin(mesh);
    const { skeleton } = mesh;
    moveBone(mesh);
    mesh.skeleton = null;
    await look();
    mesh.skeleton = skeleton;
    await look();
    mesh.skeleton = null;
  },
  computeBonesUsingShaders: [
    skin,
    (mesh) => moveBone(Object.assign(mesh, { computeBonesUsingShaders: false })),
  ],
  'morph targets': [morph, applyMorph],
  'morph targets in attributes': [(mesh) => morph(mesh, false), applyMorph],
  async 'morph targets that come later'(mesh, { look }) {
    morph(mesh);
    applyMorph(mesh);
    await look();
    const target = new MorphTarget('second', 1, mesh.getScene());
    target.setPositions(shifted(mesh, -1.2));
    mesh.morphTargetManager.addTarget(target);
  },

  // What is drawn over it
  renderOverlay: set({ renderOverlay: true }),
  renderOutline: set({ renderOutline: true, outlineWidth: 0.15 }),
  async enableEdgesRendering(mesh, { look }) {
    Object.assign(mesh.enableEdgesRendering(0.9), { edgesWidth: 12, edgesColor: new Color4(1, 0, 0, 1) });
    await look();
    mesh.disableEdgesRendering();
  },
  showBoundingBox: set({ showBoundingBox: true }),
  'edges of an instance'(mesh) {
    const instance = aside(aside(mesh, -0.6).createInstance('instance'), 0.6).enableEdgesRendering(0.9);
    Object.assign(instance, { edgesWidth: 12, edgesColor: new Color4(1, 0, 0, 1) });
  },
  CreateDecal: (_, { scene }) => decalWherePicked(scene),
  'CreateDecal on an instance'(mesh, { scene }) {
    mesh.createInstance('instance').computeWorldMatrix(true);
    aside(mesh, -1.5).computeWorldMatrix(true);
    decalWherePicked(scene);
  },
  async decalMap(mesh, { scene, look }) {
    // Babylon's WGSL for a StandardMaterial's decal does not compile.
    mesh.material = Object.assign(new PBRMaterial('pbr', scene), { metallic: 0 });
    await look();
    mesh.decalMap = new MeshUVSpaceRenderer(mesh, scene, { width: 32, height: 32 });
    mesh.material.decalMap.isEnabled = true;
    while (!mesh.decalMap.isReady()) await look(null);
    const texture = checker(scene);
    scene.onBeforeRenderObservable.addOnce(() =>
      mesh.decalMap.renderTexture(
        texture,
        new Vector3(0, 0.7, -0.3),
        Vector3.Up(),
        new Vector3(1.2, 1.2, 0.8),
      ),
    );
  },
  'a selection outline'(mesh, { scene }) {
    Object.assign(new SelectionOutlineLayer('selection', scene), { outlineThickness: 3 }).addSelection(mesh);
  },
  'a glow selector that reads metadata'(mesh, { scene }) {
    mesh.metadata = { glow: [1, 0, 0, 1] };
    new GlowLayer('glow', scene, { blurKernelSize: 8 }).customEmissiveColorSelector = (own, _, __, color) =>
      color.fromArray(own.metadata.glow);
  },

  // Events and picks
  onBeforeRenderObservable(mesh) {
    mesh.onBeforeRenderObservable.add((own) => own.material.diffuseColor.set(own === mesh ? 1 : 0, 0, 0));
  },
  async 'the order of its observables'(mesh, { look, note, frame }) {
    const events = [];
    for (const name of ['BeforeRender', 'BeforeBind', 'BeforeDraw', 'AfterRender'])
      aside(mesh, 0)[`on${name}Observable`].add(() => events.push(name));
    await look();
    events.length = 0;
    frame();
    note([...events]);
  },
  multiPickWithRay: (mesh, { scene, note }) => note(scene.multiPickWithRay(downAt(0.1, -0.3)).map(hitOf)),
  multiPick: (mesh, { scene, note }) => note(scene.multiPick(32, 28, () => true).map(hitOf)),
  'picks with predicates'(mesh, { scene, note }) {
    const predicates = [
      (own) => own === mesh,
      (own) => own !== mesh && own.name === 'mesh',
      ({ name }) => name !== 'mesh',
      ({ metadata }) => !metadata?.isGlass,
      ({ isPickable }) => isPickable,
      (own) => own !== mesh,
    ];
    mesh.metadata = { isGlass: true };
    note(predicates.map((predicate) => hitOf(scene.pickWithRay(downAt(0.1, -0.3), predicate))));
  },
  isPickable(mesh, { scene, note }) {
    for (mesh.isPickable of [true, false]) note(hitOf(scene.pickWithRay(downAt(0.1, -0.3))));
  },
  intersectsMesh: (mesh, { note }) => note(hitOf(downAt(0.1, -0.3).intersectsMesh(mesh))),
  async 'GPUPicker with instances'(mesh, { look, note }) {
    const picker = new GPUPicker();
    picker.setPickingList([aside(mesh, -0.6), aside(mesh.createInstance('instance'), 0.6)]);
    const places = [8, 20, 32, 44].flatMap((x) => [28, 32, 36].map((y) => ({ x, y })));
    const picks = picker.multiPickAsync(places);
    while (picker.pickingInProgress) await look(null);
    note((await picks).meshes.map((own) => own?.name));
    picker.dispose();
  },

  // The scene
  forceWireframe: setOnScene({ forceWireframe: true }),
  forcePointsCloud: setOnScene({ forcePointsCloud: true }),
  clipPlane: setOnScene({ clipPlane: new Plane(0, 1, 0, -0.4) }),
  async 'fog and applyFog'(mesh, { scene, look }) {
    Object.assign(scene, { fogMode: 1, fogDensity: 0.4, fogColor: Color3.Red() });
    await look();
    mesh.applyFog = false;
  },
  async renderingGroupId(mesh, { scene, look }) {
    box(scene, 1, 0, 0.6, -1);
    await look();
    mesh.renderingGroupId = 1;
  },
  async alphaIndex(mesh, { scene, look }) {
    Object.assign(box(scene, 1, 0, 0.6, -1), { visibility: 0.7, alphaIndex: 1 });
    Object.assign(mesh, { visibility: 0.7, alphaIndex: 0 });
    await look();
    mesh.alphaIndex = 2;
  },
  excludedMeshes(mesh, { scene }) {
    mesh.material.emissiveColor.set(0.3, 0, 0);
    scene.lights[0].excludedMeshes.push(mesh);
  },
  async freezeActiveMeshes(mesh, { scene, look }) {
    const instance = aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    await look();
    await freeze(scene);
    await look();
    mesh.isVisible = instance.isVisible = false;
    await look();
    scene.unfreezeActiveMeshes();
  },
  async performancePriority(mesh, { scene, look }) {
    Object.assign(scene, { performancePriority: 2, autoClear: true });
    scene.autoClear = true;
    await look();
    aside(mesh, 0.6);
  },
  'a selection octree'(mesh, { scene }) {
    aside(aside(mesh, -0.6).createInstance('instance'), 0.6).computeWorldMatrix(true);
    scene.createOrUpdateSelectionOctree(1, 2);
  },
  'a sub-mesh octree'(mesh) {
    aside(mesh, 0.5).subdivide(4);
    mesh.createOrUpdateSubmeshesOctree(1, 2);
  },
  activeCameras(mesh, { scene }) {
    scene.activeCameras = [scene.activeCamera, sideCamera(scene)];
    scene.activeCameras.forEach((camera, i) => (camera.viewport = new Viewport(i / 2, 0, 0.5, 1)));
  },
  'an orthographic camera'(mesh, { scene }) {
    Object.assign(scene.activeCamera, {
      mode: 1,
      orthoLeft: -1,
      orthoRight: 1,
      orthoTop: 1,
      orthoBottom: -1,
    });
  },
  async 'a render target with its own camera'(mesh, { scene, look }) {
    const target = new RenderTargetTexture('target', 64, scene);
    const instance = aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    Object.assign(target, { activeCamera: sideCamera(scene), renderList: [mesh, instance] });
    scene.customRenderTargets.push(target);
    await look(target);
  },
  async 'a render target, outside the scene'(mesh, { scene, look }) {
    const target = Object.assign(new RenderTargetTexture('target', 64, scene), { renderList: [mesh] });
    scene.removeMesh(mesh);
    scene.customRenderTargets.push(target);
    await look(target);
  },
  'the shadows of instances under a point light'(mesh, { scene }) {
    const floor = Object.assign(box(scene, 6, 0, -3.1, 0), { material: null, receiveShadows: true });
    const lamp = new PointLight('lamp', new Vector3(0, 0.8, 0.8), scene);
    scene.lights[0].excludedMeshes.push(floor);
    const instance = aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    new ShadowGenerator(64, lamp).addShadowCaster(mesh).addShadowCaster(instance);
  },
  async customLODSelector(mesh, { scene, look }) {
    const level = aside(box(scene, 1, 0, 0, 0), 0);
    mesh.addLODLevel(99, level);
    scene.customLODSelector = (own) => (own === mesh ? level : own);
    await look();
    scene.customLODSelector = (own) => own;
  },
  async 'a shadow map that renders once'(mesh, { scene, make, look }) {
    const shadows = shadowsIn(scene);
    mesh.dispose();
    await look();
    shadows.addShadowCaster(await make());
    await shadows.forceCompilationAsync();
    shadows.getShadowMap().refreshRate = 0;
  },
  async 'a frame graph'(mesh, { scene }) {
    const graph = new FrameGraph(scene);
    const clear = new FrameGraphClearTextureTask('clear', graph);
    Object.assign(clear, { targetTexture: 0, depthTexture: 1, clearDepth: true });
    const objects = Object.assign(new FrameGraphObjectRendererTask('objects', graph, scene), {
      targetTexture: clear.outputTexture,
      depthTexture: clear.outputDepthTexture,
      camera: scene.activeCamera,
      objectList: { meshes: scene.meshes, particleSystems: [] },
    });
    for (const task of [clear, objects]) graph.addTask(task);
    await graph.buildAsync();
    aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    scene.frameGraph = graph;
  },
  async compatibilityMode(mesh, { scene, look }) {
    if (scene.getEngine().isWebGPU) scene.getEngine().compatibilityMode = false;
    await look();
    aside(aside(mesh, -0.6).createInstance('instance'), 0.6);
    await look();
    mesh.createInstance('third').position.z = 1.5;
    await look();
    mesh.material.wireframe = true;
  },
};
