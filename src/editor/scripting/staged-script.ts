/** The module `playground`, for a script that works in a scene of the editor's, with its camera, sun and sky. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { TessellatedMesh } from '../../babylon/index.ts';
import type { CameraPose } from '../../io/project/document.ts';
import { poseOf } from '../scene/camera-pose.ts';
import type { Part, SceneInput } from '../scene/content.ts';
import { worldBounds } from '../scene/maps/measures.ts';
import { applyFraming, frameModel } from '../scene/stage/framing.ts';
import { Stage } from '../scene/stage/stage.ts';
import type { Quality } from '../state/example.ts';
import * as generators from './kit/index.ts';
import { createMaterial } from './kit/material.ts';
import type { Playground, StageOptions } from './playground.ts';
import type { ScriptLibrary } from './script-library.ts';
import type { Callback } from './interception.ts';
import type { ScriptResources } from './script-resources.ts';

const CAMERA_KEYS = [
  'target',
  'alpha',
  'beta',
  'radius',
  'fov',
  'minZ',
  'maxZ',
  'lowerRadiusLimit',
  'upperRadiusLimit',
  'upperBetaLimit',
];
const SCENE_KEYS = [
  'clearColor',
  'fogMode',
  'fogStart',
  'fogEnd',
  'fogColor',
  'environmentTexture',
  'environmentIntensity',
];
const SUN_KEYS = ['direction', 'diffuse', 'intensity'];

/** Returns what gives the values of those properties that have changed since. */
function watch(target: object, keys: string[]): () => Record<string, unknown> {
  const plain = (key: string): unknown =>
    Reflect.get(target, key)?.asArray?.().join() ?? Reflect.get(target, key);
  const before = keys.map(plain);
  return () => {
    const changed = keys.filter((key, index) => plain(key) !== before[index]);
    const values = changed.map((key) => [key, Reflect.get(target, key)]);
    return Object.fromEntries(values.map(([key, value]) => [key, value?.asArray ? value.clone() : value]));
  };
}

export class StagedScript {
  readonly stage: Stage;
  readonly module: Playground;
  readonly frameCallbacks = new Set<Callback>();
  private readonly camera: ArcRotateCamera;
  private readonly changes: Map<object, () => Record<string, unknown>>;
  private options: StageOptions = {};

  constructor(
    private readonly scene: Scene,
    private readonly input: SceneInput,
    { quality, library, resources }: { quality: Quality; library: ScriptLibrary; resources: ScriptResources },
  ) {
    scene.skipPointerMovePicking = true;
    const camera = (this.camera = new ArcRotateCamera('Camera', 0, 1, 1, Vector3.Zero(), scene));
    camera.attachControl();
    applyFraming(camera, input.framing ?? frameModel([-1, -1, -1], [1, 1, 1]).framing);
    const stage = (this.stage = new Stage(scene, quality));
    scene.onBeforeRenderTargetsRenderObservable.add(() => stage.followCamera(camera.target));
    const watched: [object, string[]][] = [
      [camera, CAMERA_KEYS],
      [scene, SCENE_KEYS],
      [stage.sun, SUN_KEYS],
      [scene.imageProcessingConfiguration, ['exposure']],
    ];
    this.changes = new Map(watched.map(([target, keys]) => [target, watch(target, keys)]));

    this.module = {
      scene,
      model: input.parts.map(({ mesh }) => mesh),
      settings: (own) => library.settings(own),
      kit: {
        ...generators,
        highQuality: quality === 'high',
        createMaterial: (name, maps, tileSize) =>
          createMaterial(name, maps, input.displacement.scale / tileSize, scene),
        setStage: (options) => void (this.options = options),
      },
      onFrame: (callback) => {
        const guarded = resources.guard(callback as Callback, () => this.frameCallbacks.delete(guarded));
        this.frameCallbacks.add(guarded);
      },
      onDispose: (callback) => void scene.onDisposeObservable.add(resources.guard(callback, () => {})),
    };
  }

  /** Fits camera, light and sky to what the script has made. What the script has set itself stays. Returns where the camera starts. */
  finish(parts: Part[]): CameraPose {
    const { scene, camera, stage, input, options } = this;
    const own = scene.meshes.filter((mesh) => mesh.isVisible && !(mesh instanceof TessellatedMesh));
    const framed = parts.length > 0 ? parts.map(({ mesh }) => mesh) : own;
    const { min, max } =
      options.bounds ?? (framed.length > 0 ? worldBounds(framed) : { min: [-1, -1, -1], max: [1, 1, 1] });
    const automatic = frameModel(min as never, max as never);
    const { framing: usual = automatic.framing, look = automatic.look } = options.bounds ? automatic : input;
    const framing = { ...usual, ...options.framing };

    const changes = new Map([...this.changes].map(([target, changed]) => [target, changed()]));
    const { target, ...orbit } = changes.get(camera)!;
    const { clearColor } = changes.get(scene)!;
    for (const mesh of own) stage.add(mesh);
    stage.setLook(options.look ?? look, { hasSky: !clearColor });
    if (clearColor) scene.fogColor.copyFrom(scene.clearColor as never);
    applyFraming(camera, framing);
    if (target) camera.target.copyFrom(target as Vector3);
    if (orbit.radius) Object.assign(camera, { lowerRadiusLimit: null, upperRadiusLimit: null });
    if (orbit.beta) camera.upperBetaLimit = Math.PI - 0.01;
    for (const [one, values] of changes.set(camera, orbit)) Object.assign(one, values);
    return { ...poseOf(camera)!, radius: Number(orbit.radius ?? framing.radius) };
  }
}
