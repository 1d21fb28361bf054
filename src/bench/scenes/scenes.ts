/** The whole scenes that the benchmark draws in a browser. Each is built with and without tessellation. */
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { EffectRenderer, EffectWrapper } from '@babylonjs/core/Materials/effectRenderer.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { MeshSettings } from '../../babylon/index.ts';
import { randomMap } from '../shapes.ts';
import swell from './swell.fragment.wgsl';

export interface Built {
  /** The meshes to tessellate, and how. */
  sources: Mesh[];
  settings: MeshSettings;
  /** The camera circles the origin at this distance. */
  radius: number;
  /** It changes in every frame, and so may never be settled. */
  isLive?: boolean;
}

const SPACING = 6;
const rocky: MeshSettings = {
  density: { mode: 'edge', pixels: 6 },
  smoothing: { method: 'phong', strength: 0.75 },
  displacement: { map: randomMap(64, 64), scale: 0.1 },
  cull: 'drop',
};

function placesOf(count: number): Vector3[] {
  const side = Math.ceil(Math.sqrt(count));
  const at = (step: number): number => SPACING * (step - (side - 1) / 2);
  return Array.from({ length: count }, (_, i) => new Vector3(at(i % side), 0, at(Math.floor(i / side))));
}

/** 180 triangles. */
const ball = (scene: Scene, material: StandardMaterial): Mesh =>
  Object.assign(CreateIcoSphere('ball', { radius: 1, subdivisions: 3, flat: false }, scene), { material });

// At the edge of a field of 1,000, from where most of it is in view.
const radiusFor = (count: number): number => Math.min(Math.max((SPACING * Math.sqrt(count)) / 2, 12), 95);

const separate =
  (count: number) =>
  (scene: Scene): Built => {
    const material = new StandardMaterial('rock', scene);
    const sources = placesOf(count).map((position) => Object.assign(ball(scene, material), { position }));
    return { sources, settings: rocky, radius: radiusFor(count) };
  };

const thin =
  (count: number, maxTriangles?: number) =>
  (scene: Scene): Built => {
    const source = ball(scene, new StandardMaterial('rock', scene));
    const matrices = new Float32Array(16 * count);
    placesOf(count).forEach(({ x, y, z }, i) => Matrix.Translation(x, y, z).copyToArray(matrices, 16 * i));
    source.thinInstanceSetBuffer('matrix', matrices, 16);
    return { sources: [source], settings: { ...rocky, maxTriangles }, radius: radiusFor(count) };
  };

/** Adaptive density with prefiltering, so that each frame also makes the target's mips and error pyramid. */
const redrawn =
  (side: number) =>
  (scene: Scene): Built => {
    const engine = scene.getEngine();
    const map = new RenderTargetTexture('swell', side, scene, {
      type: Constants.TEXTURETYPE_HALF_FLOAT,
      generateDepthBuffer: false,
    });
    const renderer = new EffectRenderer(engine);
    const shader = new EffectWrapper({
      engine,
      name: 'swell',
      fragmentShader: swell,
      uniformNames: ['phase'],
      shaderLanguage: ShaderLanguage.WGSL,
    });
    shader.onApplyObservable.add(() => shader.effect.setFloat('phase', scene.getFrameId() / 20));
    scene.addIsReadyCheck(shader);
    scene.onBeforeRenderObservable.add(() => renderer.render(shader, map));
    scene.onDisposeObservable.add(() => [shader, renderer].forEach((part) => part.dispose()));
    const ground = CreateGround('ground', { width: 40, height: 40, subdivisions: 8 }, scene);
    const settings: MeshSettings = {
      density: { mode: 'adaptive', errorPixels: 0.5 },
      displacement: { map, scale: 1, prefilter: true },
      maxFactor: 1024,
      cull: 'drop',
    };
    return { sources: [ground], settings, radius: 12, isLive: true };
  };

export const MANY_BUDGET = 6_000_000;

/** `scale` shrinks a scene for a software adapter. */
export const scenesAt = (scale: number): Record<string, (scene: Scene) => Built> => ({
  '9 meshes': separate(9),
  '1,000 meshes': separate(Math.ceil(1000 * scale)),
  '1,000 thin instances': thin(Math.ceil(1000 * scale)),
  '100,000 thin instances': thin(Math.ceil(100_000 * scale), MANY_BUDGET),
  '1,024² render target, redrawn': redrawn(Math.ceil(1024 * Math.sqrt(scale))),
});
