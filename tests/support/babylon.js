import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { globals } from 'webgpu';

const { requestAdapter, sharedDevice } = globalThis;

/** Stands in for a canvas, which Node lacks. What is drawn on it is a real texture. */
function textureCanvas(size) {
  const canvas = { width: size, height: size, style: {}, addEventListener() {}, removeEventListener() {} };
  const context = {
    configure({ device, format }) {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      canvas.texture = device.createTexture({ size: [size, size], format, usage });
    },
    unconfigure() {},
    getCurrentTexture: () => canvas.texture,
  };
  return Object.assign(canvas, { getContext: () => context, setAttribute() {}, removeAttribute() {} });
}

/**
 * Gives each of the file's tests a black scene, with a camera, on a real WebGPUEngine. A file that alters its device
 * needs its own. Other options go to the engine.
 */
export function useScene(size = 128, { ownDevice = false, ...engineOptions } = {}) {
  const canvas = textureCanvas(size);
  const context = {
    size,
    get device() {
      return context.engine._device;
    },

    /** Destroys the device, and waits until Babylon has another. */
    async loseDevice() {
      expect((await context.device.popErrorScope())?.message).toBeUndefined();
      const restored = new Promise((resolve) => context.engine.onContextRestoredObservable.addOnce(resolve));
      context.device.destroy();
      await restored;
      context.device.pushErrorScope('validation');
    },

    /** Takes the place of the last one. */
    newScene(options) {
      context.scene?.dispose();
      const scene = (context.scene = new Scene(context.engine, options));
      scene.clearColor = new Color4(0, 0, 0, 1);
      context.camera = new FreeCamera('camera', Vector3.Zero(), scene);
      context.camera.minZ = 0.05;
      context.lookAt([0, 2, -3], [0, 0, 0]);
      return scene;
    },

    frame() {
      context.engine.beginFrame();
      context.scene.render();
      context.engine.endFrame();
    },

    /** Draws until every material is compiled and every tessellated mesh is final. Returns `pixels`. */
    async render() {
      const { scene } = context;
      for (let steady = 0, frames = 0; steady < 2; frames++) {
        if (frames === 2000) throw new Error('The scene never settles.');
        context.frame();
        await context.device.queue.onSubmittedWorkDone();
        await new Promise((resolve) => setTimeout(resolve, frames < 5 ? 0 : 5));
        steady = scene.isReady() && scene.meshes.every((mesh) => mesh.isSettled ?? true) ? steady + 1 : 0;
      }
      return context.pixels();
    },

    /** RGBA, top row first. `at` gives the RGB at which a world point is seen. */
    async pixels() {
      const { device, scene } = context;
      const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
      const buffer = device.createBuffer({ size: 4 * size * size, usage });
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture: canvas.texture }, { buffer, bytesPerRow: 4 * size }, [
        size,
        size,
      ]);
      device.queue.submit([encoder.finish()]);
      await buffer.mapAsync(GPUMapMode.READ);
      const data = new Uint8Array(buffer.getMappedRange().slice(0));
      buffer.destroy();
      const toClip = scene.getTransformMatrix().clone();
      const at = (point) => {
        const viewport = { x: 0, y: 0, width: size, height: size };
        const { x, y } = Vector3.Project(Vector3.FromArray(point), Matrix.Identity(), toClip, viewport);
        const first = 4 * (Math.floor(y) * size + Math.floor(x));
        return [...data.subarray(first, first + 3)];
      };
      const covered = data.filter((value, i) => i % 4 === 0 && value + data[i + 1] + data[i + 2] > 0).length;
      return { data, at, covered };
    },

    lookAt(eye, target) {
      context.camera.position.fromArray(eye);
      context.camera.setTarget(Vector3.FromArray(target));
    },

    /** A white square in XZ. */
    ground(side = 2, subdivisions = 2) {
      const mesh = CreateGround('ground', { width: side, height: side, subdivisions }, context.scene);
      return Object.assign(mesh, { material: context.whiteMaterial() });
    },

    whiteMaterial() {
      const material = new StandardMaterial('white', context.scene);
      return Object.assign(material, { disableLighting: true, emissiveColor: Color3.White() });
    },
  };

  beforeAll(async () => {
    const gpu = {
      requestAdapter: async () =>
        Object.assign(await requestAdapter(), !ownDevice && { requestDevice: sharedDevice }),
      getPreferredCanvasFormat: () => 'rgba8unorm',
    };
    Object.assign(globalThis, globals, { navigator: { gpu, userAgent: '' } });
    globals.GPUSupportedFeatures.prototype.forEach = function (visit) {
      for (const feature of this) visit(feature);
    };
    Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
    context.engine = new WebGPUEngine(canvas, {
      antialias: false,
      swapChainFormat: 'rgba8unorm',
      ...engineOptions,
    });
    await context.engine.initAsync();
    // The stock table is a PNG, which Node cannot decode.
    context.engine.onNewSceneAddedObservable.add((scene) => {
      scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(Uint8Array.of(0, 255, 0, 255), 1, 1, scene);
    });
  });
  beforeEach(() => {
    context.device.pushErrorScope('validation');
    context.newScene();
  });
  afterEach(async () => {
    context.scene.dispose();
    context.scene = undefined;
    expect((await context.device.popErrorScope())?.message).toBeUndefined();
  });
  afterAll(() => {
    // Babylon would destroy the device with the engine.
    const { device } = context;
    if (!ownDevice) device.destroy = () => {};
    context.engine.dispose();
    delete device.destroy;
  });
  return context;
}
