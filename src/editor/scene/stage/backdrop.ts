import { Constants } from '@babylonjs/core/Engines/constants.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { ToHalfFloat } from '@babylonjs/core/Misc/textureTools.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Look } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { type Corner, createGridMesh } from '../../scripting/kit/shapes/grid.ts';
import { directionOf, skyRadiance } from './sky-radiance.ts';

const [SKY_WIDTH, SKY_HEIGHT] = [512, 192];
const SEGMENTS = 32;

/** Rows crowd round the horizon, where the camera looks and the clouds are finest. */
function directionAt(u: number, v: number): Vec3 {
  const up = 2 * v - 1;
  return directionOf({ azimuth: 2 * Math.PI * u, elevation: (Math.PI / 2) * up * (0.25 + 0.75 * up ** 4) });
}

function createPanorama(scene: Scene, look: Look): RawTexture {
  const radiance = skyRadiance(look);
  const texels = new Uint16Array(SKY_WIDTH * SKY_HEIGHT * 4).fill(ToHalfFloat(1));
  for (let y = 0; y < SKY_HEIGHT; y++) {
    for (let x = 0; x < SKY_WIDTH; x++) {
      const color = radiance(directionAt((x + 0.5) / SKY_WIDTH, (y + 0.5) / SKY_HEIGHT));
      color.forEach((value, channel) => (texels[(y * SKY_WIDTH + x) * 4 + channel] = ToHalfFloat(value)));
    }
  }
  const [sampling, type] = [Constants.TEXTURE_BILINEAR_SAMPLINGMODE, Constants.TEXTURETYPE_HALF_FLOAT];
  const texture = RawTexture.CreateRGBATexture(
    texels,
    SKY_WIDTH,
    SKY_HEIGHT,
    scene,
    false,
    false,
    sampling,
    type,
  );
  texture.name = 'Sky';
  texture.gammaSpace = false;
  texture.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return texture;
}

/** The sky as the camera sees it. An unlit PBR material tone-maps it exactly as the haze is. */
export function createBackdrop(scene: Scene, look: Look): Mesh {
  const material = new PBRMaterial('Sky', scene);
  material.albedoTexture = createPanorama(scene, look);
  material.unlit = true;
  material.fogEnabled = false;
  material.backFaceCulling = false;

  const cornerAt = (column: number, row: number): Corner => {
    const uv: Corner['uv'] = [column / SEGMENTS, row / SEGMENTS];
    const direction = directionAt(...uv);
    return { position: direction, normal: direction, uv };
  };
  const dome = createGridMesh('Sky', [{ columns: SEGMENTS, rows: SEGMENTS, cornerAt }], scene);
  dome.material = material;
  dome.scaling.setAll(2 * look.haze.end);
  dome.infiniteDistance = true;
  dome.isPickable = false;
  return dome;
}
