import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { DepthRenderer } from '@babylonjs/core/Rendering/depthRenderer.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { deviceOf } from '../../babylon/compat/engine.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import type { ModeName } from '../../io/project/modes.ts';
import { mainCameraOf } from '../scene/camera-pose.ts';
import { override } from '../scene/maps/material-overrides.ts';
import type { SpareSide } from '../scene/side.ts';
import { isSceneReady, renderStill, skipTime } from '../scene/motion.ts';
import { tessellateOnly } from '../scene/tessellate-only.ts';
import type { Viewport } from '../scene/viewport.ts';
import { checkFrame, type Frame } from './errors.ts';

const POLL_MILLISECONDS = 2;

/** A technique, ready to be rendered in the viewport. */
export type Technique = SpareSide;

/** A render target's rows run from the bottom. */
function flipped<Pixels extends Float32Array | Uint8ClampedArray>(pixels: Pixels, height: number): Pixels {
  const [rows, step] = [pixels.slice() as Pixels, pixels.length / height];
  for (let y = 0; y < height; y++)
    rows.set(pixels.subarray(y * step, (y + 1) * step), (height - 1 - y) * step);
  return rows;
}

/** Renders techniques in the editor's own scene, with the camera and the animations held still. */
export class TechniqueRenderer {
  readonly engine: WebGPUEngine;
  private readonly scene: Scene;
  private readonly camera: Camera;
  private readonly restoreScene: () => void;
  private readonly depth: DepthRenderer;
  /** Some browsers read a WebGPU canvas back as black. */
  private readonly color: RenderTargetTexture;

  constructor(
    private readonly viewport: Viewport,
    private readonly signal: AbortSignal,
  ) {
    const { scene } = viewport;
    if (scene.frameGraph) throw new Error('A scene that a frame graph draws cannot be measured.');
    this.scene = scene;
    this.camera = mainCameraOf(scene)!;
    // Of several viewports, one is measured. A canvas clears itself, but a render target does not.
    this.restoreScene = override(scene, { activeCamera: this.camera, activeCameras: [], autoClear: true });
    this.engine = scene.getEngine() as WebGPUEngine;
    const [type, sampling] = [Constants.TEXTURETYPE_FLOAT, Constants.TEXTURE_NEAREST_SAMPLINGMODE];
    this.depth = new DepthRenderer(scene, type, this.camera, false, sampling, true);
    this.depth.forceDepthWriteTransparentMeshes = true;
    this.depth.getDepthMap().ignoreCameraViewport = false;
    const samples = this.engine.currentSampleCount;
    this.color = new RenderTargetTexture('Comparison', this.depth.getDepthMap().getSize(), scene, {
      samples,
      // A highlight layer draws with it.
      generateStencilBuffer: true,
    });
  }

  /** Each technique gets new meshes, since buffers that had grown for another would count as its memory. */
  async withTechnique<Result>(
    document: EditorDocument,
    mode: ModeName,
    use: (technique: Technique) => Promise<Result>,
  ): Promise<Result> {
    const side = await this.viewport.createSpareSide(document, mode);
    try {
      return await use(side);
    } finally {
      side.dispose();
    }
  }

  /** Tessellates until the buffers have stopped growing. These frames draw nothing. */
  async generate(technique: Technique): Promise<void> {
    do {
      technique.whileShown(() => tessellateOnly(this.scene));
      await this.idle();
    } while (!technique.whileShown(() => technique.isSettled));
  }

  /** Draws the scene `repeats` times in one submit. */
  async draw(technique: Technique, repeats: number): Promise<void> {
    technique.whileShown(() => this.frame(repeats));
    await this.idle();
  }

  async capture(technique: Technique): Promise<Frame> {
    const { engine, scene, camera, color } = this;
    const depthMap = this.depth.getDepthMap();
    const { width, height } = depthMap.getSize();
    depthMap.renderList = [...technique.shown];
    await this.generate(technique);
    while (!technique.whileShown(() => isSceneReady(scene) && depthMap.isReadyForRendering()))
      await this.idle();

    const { outputRenderTarget } = camera;
    camera.outputRenderTarget = color;
    try {
      technique.whileShown(() =>
        this.frame(1, () => {
          engine.restoreDefaultFramebuffer();
          depthMap.render();
        }),
      );
    } finally {
      camera.outputRenderTarget = outputRenderTarget;
    }
    const [colors, depths] = await Promise.all([color.readPixels(), depthMap.readPixels()]);
    if (!colors || !depths) throw new Error('The picture could not be read from the GPU. Compare again.');
    return checkFrame({
      width,
      height,
      color: flipped(new Uint8ClampedArray(colors.buffer, colors.byteOffset, 4 * width * height), height),
      // A right-handed camera looks along -Z.
      depth: flipped((depths as Float32Array).subarray(0, width * height), height).map(Math.abs),
    });
  }

  /** Waits for the GPU and lets the page respond. It throws once the comparison is cancelled. */
  async idle(): Promise<void> {
    await deviceOf(this.engine).queue.onSubmittedWorkDone();
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    this.signal.throwIfAborted();
  }

  dispose(): void {
    this.depth.dispose();
    this.color.dispose();
    this.restoreScene();
    skipTime(this.scene);
  }

  private frame(renders: number, after?: () => void): void {
    this.engine.beginFrame();
    for (let i = 0; i < renders; i++) renderStill(this.scene);
    after?.();
    this.engine.endFrame();
  }
}
