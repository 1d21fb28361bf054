// A page that puts each kind of texture on a ground, for those that need a browser.
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DynamicTexture } from '@babylonjs/core/Materials/Textures/dynamicTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { VideoTexture } from '@babylonjs/core/Materials/Textures/videoTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/core/Engines/Extensions/engine.dynamicTexture.js';
import '@babylonjs/core/Engines/Extensions/engine.videoTexture.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/engine.dynamicTexture.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/engine.videoTexture.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { TessellatedMesh } from 'babylon-tessellation';

const canvas = document.querySelector('canvas');
const engine = (await WebGPUEngine.IsSupportedAsync) ? new WebGPUEngine(canvas) : new Engine(canvas);
await engine.initAsync?.();
const scene = new Scene(engine);
new FreeCamera('camera', new Vector3(0, 1, -4), scene);
const surface = await TessellatedMesh.create(CreateGround('ground', {}, scene), {
  density: { mode: 'fixed', factor: 4 },
});
engine.runRenderLoop(() => scene.render());

const frame = () => new Promise((resolve) => engine.onEndFrameObservable.addOnce(resolve));
const show = (map) => surface.update({ displacement: { map, scale: 1, midLevel: 0, wrap: 'clamp' } });

/** The heights at the far and the near border, to a tenth, once settled. A live texture never is, so it gets some frames to reach `far`. */
async function borders(far) {
  for (let attempt = 0; ; attempt++) {
    do await frame();
    while (far === undefined && !surface.isSettled);
    const { positions } = await surface.read();
    const at = (z) => positions[positions.findIndex((value, i) => i % 3 === 2 && value === z) - 1];
    const heights = [0.5, -0.5].map((z) => Math.round(10 * at(z)) / 10);
    if (far === undefined || heights[0] === far || attempt === 200) return heights;
  }
}

/** Its top half has this red, and the rest is black. */
function paint(context, red) {
  context.fillStyle = 'black';
  context.fillRect(0, 0, 16, 16);
  context.fillStyle = `rgb(${255 * red} 0 0)`;
  context.fillRect(0, 0, 16, 8);
}

window.tryTextures = async () => {
  const seen = {};
  const picture = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
  paint(picture.getContext('2d'), 0.6);
  await show(new Texture(picture.toDataURL(), scene));
  seen.image = await borders();
  await show(new Texture(picture.toDataURL(), scene, { invertY: false, useSRGBBuffer: true }));
  seen.unflippedSrgb = await borders();
  seen.failure = await show(new Texture('index.html', scene)).catch(({ message }) => message);
  seen.kept = await borders();

  const dynamic = new DynamicTexture('dynamic', 16, scene);
  await show(dynamic);
  seen.undrawn = await borders();
  paint(dynamic.getContext(), 0.4);
  dynamic.update();
  seen.dynamic = await borders();

  const { TEXTUREFORMAT_RED_INTEGER: format, TEXTURETYPE_SHORT: type } = Constants;
  const nearest = Texture.NEAREST_SAMPLINGMODE;
  const raw = new RawTexture(Int16Array.of(-3, -3, 7, 7), 2, 2, format, scene, false, false, nearest, type);
  await show(raw);
  seen.integers = await borders();
  raw.update(Int16Array.of(1, 1, 2, 2));
  seen.updated = await borders();

  const target = new RenderTargetTexture('target', 4, scene, { type: Constants.TEXTURETYPE_HALF_FLOAT });
  scene.customRenderTargets.push(Object.assign(target, { renderList: [], clearColor: new Color4(2.5) }));
  await show(target);
  seen.target = await borders(2.5);

  let red = 0.8;
  const video = Object.assign(document.createElement('video'), { srcObject: picture.captureStream() });
  scene.onBeforeRenderObservable.add(() => paint(picture.getContext('2d'), red));
  await show(new VideoTexture('video', video, scene, false, false, undefined, { muted: true }));
  seen.video = await borders(red);
  red = 0.2;
  seen.nextFrame = await borders(red);
  return seen;
};
window.scene = scene;
