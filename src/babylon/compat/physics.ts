/** Gives Babylon's physics shapes the true surface of a tessellated mesh, in place of its input. */
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type {} from '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import type {
  IPhysicsEnginePluginV2,
  PhysicsShapeType,
} from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Result } from '../../core/types.ts';
import { sourceBehind } from './proxy-mesh.ts';

/** `mesh` is the source, or the copy of it whose scale the shape has. */
export interface PhysicsSurface {
  physicsMesh(mesh: AbstractMesh): Result;
}

type SurfaceOf = (mesh: AbstractMesh) => PhysicsSurface | undefined;
type InitShape = IPhysicsEnginePluginV2['initShape'];

// Importing the enum would bring physics into every application.
const [CONVEX_HULL, MESH, HEIGHTFIELD] = [4, 6, 7] as PhysicsShapeType[];
const NOTHING = { positions: new Float32Array(0), indices: new Uint32Array(0) };

/** The mesh whose vertices a plugin reads for this one. */
const readFor = (mesh: AbstractMesh): AbstractMesh =>
  mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : mesh;

function withSurfaces(initShape: InitShape, surfaceOf: SurfaceOf): InitShape {
  return (shape, type, options) => {
    const root = options?.groundMesh ?? options?.mesh;
    if (!root || ![CONVEX_HULL, MESH, HEIGHTFIELD].includes(type)) return initShape(shape, type, options);
    const surfaceFor = (mesh: AbstractMesh): PhysicsSurface | undefined =>
      surfaceOf(sourceBehind(readFor(mesh)));
    if (type === HEIGHTFIELD) {
      const hasOwnHeights = options.heightFieldData && !options.groundMesh;
      if (hasOwnHeights || !surfaceFor(root)) return initShape(shape, type, options);
      // A grid has small triangles even where the ground is flat, and Havok jolts a body that touches several.
      [type, options] = [MESH, { mesh: root as Mesh }];
    }

    const meshes = [root, ...(options.includeChildMeshes ? root.getChildMeshes() : [])];
    const shown = new Map<AbstractMesh, typeof NOTHING | Result>();
    for (const mesh of meshes) {
      const surface = surfaceFor(mesh);
      // A proxy is a child of its source, which stands for both.
      const isRepeat = sourceBehind(mesh) !== mesh && meshes.includes(sourceBehind(mesh));
      if (surface && !shown.has(readFor(mesh)))
        shown.set(readFor(mesh), isRepeat ? NOTHING : surface.physicsMesh(mesh));
    }
    for (const [mesh, { positions, indices }] of shown)
      Object.assign(mesh, { getVerticesData: () => positions, getIndices: () => indices });
    try {
      initShape(shape, type, options);
    } finally {
      for (const mesh of shown.keys())
        for (const name of ['getVerticesData', 'getIndices']) Reflect.deleteProperty(mesh, name);
    }
  };
}

/** What Babylon puts in place of a method whose module is not imported. The global `BABYLON` lacks its own test. */
const isStub = (method?: object): boolean => !method || '__isSideEffectStub' in method;

const wrapped = new WeakSet<object>();

/** Physics may be enabled at any time, and every shape asks the scene for it first. Returns the undo. */
export function showSurfacesToPhysics(scene: Scene, surfaceOf: SurfaceOf): () => void {
  const stock = Object.getPrototypeOf(scene) as Scene;
  const getPhysicsEngine: Scene['getPhysicsEngine'] = () => {
    const engine = stock.getPhysicsEngine.call(scene);
    const plugin = engine?.getPhysicsPlugin();
    if (plugin && 'initShape' in plugin && !wrapped.has(plugin)) {
      wrapped.add(plugin);
      plugin.initShape = withSurfaces(plugin.initShape.bind(plugin), surfaceOf);
    }
    return engine;
  };
  // Babylon tells by the method itself whether physics has been imported.
  Object.defineProperty(scene, 'getPhysicsEngine', {
    configurable: true,
    get: () => (isStub(stock.getPhysicsEngine) ? stock.getPhysicsEngine : getPhysicsEngine),
  });
  return () => Reflect.deleteProperty(scene, 'getPhysicsEngine');
}
