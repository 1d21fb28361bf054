/** The passes morph and skin a mesh before they cut it. This keeps Babylon's shaders from doing so again. */
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { identity } from '../../core/vector.ts';
import type { Streams } from '../compat/draw-call.ts';
import { MORPH_KIND } from './source-data.ts';

/** Sets every target's influence to 0 for one draw. Targets that are kept in attributes get the surface's own. */
export function withoutMorphs(mesh: Mesh, effect: Effect, streams: Streams): Streams {
  const influences = mesh.morphTargetManager?.influences;
  if (!influences?.length) return streams;
  effect.setFloatArray('morphTargetInfluences', new Float32Array(influences.length));
  const aliases = effect.getAttributesNames().flatMap((name) => {
    const kind = name in streams ? undefined : MORPH_KIND.exec(name)?.[1];
    return kind ? [[name, streams[kind] ?? streams.position]] : [];
  });
  return aliases.length > 0 ? { ...streams, ...Object.fromEntries(aliases) } : streams;
}

const identities = (numbers: number): Float32Array =>
  new Float32Array(numbers).map((_, i) => identity[i % 16]);
const [now, before] = [new Matrix(), new Matrix()];

/**
 * Babylon works out a skinned vertex's velocity by skinning it twice. Here the present bones are all the identity, and
 * each previous one takes a posed point back to where that bone had it a frame ago.
 */
export class BoneMotion {
  private last?: Float32Array;
  private frame = -1;
  private present: Float32Array = new Float32Array(0);
  private previous: Float32Array = new Float32Array(0);
  private texture?: RawTexture;

  bind(mesh: Mesh, effect: Effect): void {
    const skeleton = mesh.skeleton!;
    const scene = mesh.getScene();
    if (this.frame !== scene.getFrameId())
      this.advance(skeleton.getTransformMatrices(mesh), scene.getFrameId());
    effect.setMatrices('mBones', this.present);
    effect.setMatrices('mPreviousBones', this.previous);
    const size = skeleton.isUsingTextureForMatrices && skeleton.getTransformMatrixTexture(mesh)?.getSize();
    if (!size) return;
    if (this.texture?.getSize().width !== size.width || this.texture.getSize().height !== size.height) {
      this.texture?.dispose();
      const data = identities(4 * size.width * size.height);
      this.texture = RawTexture.CreateRGBATexture(
        data,
        size.width,
        size.height,
        scene,
        false,
        false,
        Constants.TEXTURE_NEAREST_SAMPLINGMODE,
        Constants.TEXTURETYPE_FLOAT,
      );
    }
    effect.setTexture('boneSampler', this.texture);
  }

  dispose(): void {
    this.texture?.dispose();
  }

  private advance(bones: Float32Array, frame: number): void {
    const last = this.last?.length === bones.length ? this.last : bones;
    if (this.present.length !== bones.length)
      [this.present, this.previous] = [identities(bones.length), identities(bones.length)];
    for (let at = 0; at < bones.length; at += 16) {
      Matrix.FromArrayToRef(bones, at, now).invert();
      now.multiplyToRef(Matrix.FromArrayToRef(last, at, before), before).copyToArray(this.previous, at);
    }
    this.last = bones.slice();
    this.frame = frame;
  }
}
