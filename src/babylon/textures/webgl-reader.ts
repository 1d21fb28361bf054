/** Reads a texture back under WebGL 2, where a worker tessellates. Few formats can be read as they are, so it draws a copy. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { EffectRenderer, EffectWrapper } from '@babylonjs/core/Materials/effectRenderer.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { InternalTexture } from '@babylonjs/core/Materials/Textures/internalTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { warnOnce } from '../../core/checks.ts';
import { HUGE } from '../../core/settings/specs.ts';
import type { HeightMap } from '../../core/types.ts';
import { isStoredAsSrgb } from '../compat/textures.ts';
import fragmentShader from './copy.fragment.glsl';
import type { AnyTexture, Host, Reader } from './reader.ts';

/** A readback stalls the page, so a texture that keeps changing gets at most this share of its time. */
const TIME_SHARE = 0.1;
const LEAST_PAUSE_MILLISECONDS = 50;

const integerFormats: number[] = [
  Constants.TEXTUREFORMAT_RED_INTEGER,
  Constants.TEXTUREFORMAT_RG_INTEGER,
  Constants.TEXTUREFORMAT_RGB_INTEGER,
  Constants.TEXTUREFORMAT_RGBA_INTEGER,
];
/** As in files, 8 and 16 unsigned bits give 0 to 1, and other integers their own values. */
const unsignedDivisors: Record<number, number> = {
  [Constants.TEXTURETYPE_UNSIGNED_BYTE]: 255,
  [Constants.TEXTURETYPE_UNSIGNED_SHORT]: 65_535,
  [Constants.TEXTURETYPE_UNSIGNED_INTEGER]: 1,
};

function createCopier(engine: AbstractEngine, { format, type }: InternalTexture): EffectWrapper {
  const isInteger = integerFormats.includes(format);
  const sampler = !isInteger ? 'sampler2D' : type in unsignedDivisors ? 'usampler2D' : 'isampler2D';
  const divisor = isInteger ? (unsignedDivisors[type] ?? 1) : 1;
  return new EffectWrapper({
    engine,
    name: `texture map ${sampler} ${divisor}`,
    fragmentShader: fragmentShader.replaceAll('SAMPLER', sampler).replaceAll('DIVISOR', `${divisor}.0`),
    samplerNames: ['source'],
  });
}

/** Heights are data, so the sampler's decoding is undone. */
const storedByte = (linear: number): number =>
  Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055)) / 255;

export class WebGlReader implements Reader {
  map?: HeightMap;
  version = 0;
  private stale?: BaseTexture;
  private isBusy = false;
  private nextAt = 0;
  private tools?: { internal: InternalTexture; copier: EffectWrapper; target: RenderTargetTexture };
  private readonly scene: Scene;
  private readonly renderer: EffectRenderer;

  constructor(
    { scene }: Host,
    private readonly channels: number,
    private readonly name: string,
  ) {
    this.scene = scene;
    this.renderer = new EffectRenderer(scene.getEngine());
  }

  get isSettled(): boolean {
    return !this.stale && !this.isBusy;
  }

  read(texture: AnyTexture): boolean {
    this.stale = texture as BaseTexture;
    return false;
  }

  poll(): void {
    if (!this.stale || this.isBusy || performance.now() < this.nextAt) return;
    this.isBusy = true;
    void this.readBack(this.stale)
      .catch((error: Error) => {
        this.stale = undefined;
        Logger.Error(`${this.name} cannot be read back: ${error.message}`);
      })
      .then(() => (this.isBusy = false));
  }

  dispose(): HeightMap | undefined {
    this.stale = undefined;
    this.dropTools();
    this.renderer.dispose();
    return this.map;
  }

  private async readBack(texture: BaseTexture): Promise<void> {
    // Its own draw must not come in the middle of Babylon's.
    await Promise.resolve();
    const internal = texture.getInternalTexture();
    if (!this.stale || !internal) return void (this.stale = undefined);
    const { copier, target } = this.toolsFor(internal);
    if (!copier.effect.isReady()) {
      if (copier.effect.getCompilationError()) throw new Error(copier.effect.getCompilationError());
      return;
    }
    const start = performance.now();
    this.stale = undefined;
    copier.onApplyObservable.addOnce(() => copier.effect.setTexture('source', texture));
    this.renderer.render(copier, target);
    const { width, height } = target.getSize();
    this.map = { width, height, data: this.valuesOf((await target.readPixels()) as Float32Array, internal) };
    this.version++;
    const now = performance.now();
    this.nextAt = now + Math.max((now - start) / TIME_SHARE, LEAST_PAUSE_MILLISECONDS);
  }

  private valuesOf(pixels: Float32Array, internal: InternalTexture): Float32Array {
    const data = new Float32Array((this.channels * pixels.length) / 4);
    const first = internal.format === Constants.TEXTUREFORMAT_ALPHA && this.channels === 1 ? 3 : 0;
    const isSrgb = isStoredAsSrgb(internal);
    let hasWildValues = false;
    for (let i = 0, from = first; i < data.length; i++, from += 4 / this.channels) {
      if (!(Math.abs(pixels[from]) <= HUGE)) hasWildValues = true;
      else data[i] = isSrgb && from % 4 < 3 ? storedByte(pixels[from]) : pixels[from];
    }
    if (hasWildValues)
      warnOnce(`${this.name} holds values that are NaN or all but infinite. They count as 0.`);
    return data;
  }

  private toolsFor(internal: InternalTexture): NonNullable<WebGlReader['tools']> {
    const { scene, tools } = this;
    const { width, height } = internal;
    const size = tools?.target.getSize();
    if (tools?.internal === internal && size?.width === width && size.height === height) return tools;
    this.dropTools();
    if (!scene.getEngine().getCaps().colorBufferFloat) throw new Error('This browser cannot draw floats.');
    const target = new RenderTargetTexture('texture map', { width, height }, scene, {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
      generateDepthBuffer: false,
    });
    // It is no part of the scene, to be listed or saved with it.
    scene.removeTexture(target);
    return (this.tools = { internal, target, copier: createCopier(scene.getEngine(), internal) });
  }

  private dropTools(): void {
    this.tools?.copier.dispose();
    this.tools?.target.dispose();
    this.tools = undefined;
  }
}
