import { Constants } from '@babylonjs/core/Engines/constants.js';
import '@babylonjs/core/Materials/Textures/baseTexture.polynomial.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CubeMapToSphericalPolynomialTools } from '@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js';
import { ToHalfFloat } from '@babylonjs/core/Misc/textureTools.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Look } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { mix, smoothstep } from '../../scripting/kit/maps/math.ts';
import { skyRadiance } from './sky-radiance.ts';

const CUBE_SIZE = 32;
/** The direction through each point of a cube map's faces, in upload order. */
const CUBE_FACES: ((s: number, t: number) => Vec3)[] = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

function paintFace(look: Look, directionAt: (s: number, t: number) => Vec3): Float32Array {
  const radiance = skyRadiance(look);
  const texels = new Float32Array(CUBE_SIZE * CUBE_SIZE * 4);
  const centre = (index: number): number => (2 * index + 1) / CUBE_SIZE - 1;
  for (let y = 0; y < CUBE_SIZE; y++) {
    for (let x = 0; x < CUBE_SIZE; x++) {
      const direction = Vector3.FromArray(directionAt(centre(x), centre(y))).normalize();
      const ground = smoothstep(0, -0.2, direction.y);
      const color = radiance(direction.asArray()).map((sky, i) => mix(sky, look.sky.ground[i], ground));
      texels.set([...color, 1], (y * CUBE_SIZE + x) * 4);
    }
  }
  return texels;
}

/** The sky as a light. It has no sharp feature, so plain mipmaps serve as its rough reflections. */
export function createEnvironment(scene: Scene, look: Look): RawCubeTexture {
  const faces = CUBE_FACES.map((face) => paintFace(look, face));
  const format = Constants.TEXTUREFORMAT_RGBA;
  const halves = faces.map((face) => Uint16Array.from(face, ToHalfFloat));
  const texture = new RawCubeTexture(
    scene,
    halves,
    CUBE_SIZE,
    format,
    Constants.TEXTURETYPE_HALF_FLOAT,
    true,
  );
  texture.name = 'Sky light';
  texture.gammaSpace = false;
  // After a lost device Babylon rebuilds the textures in this list, from which it leaves raw cubes out.
  const [rebuilt, internal] = [scene.getEngine().getLoadedTexturesCache(), texture.getInternalTexture()!];
  if (!rebuilt.includes(internal)) rebuilt.push(internal);

  // Left to itself, Babylon would read the faces back from the GPU and light the first frames without them.
  const [right, left, up, down, front, back] = faces;
  texture.sphericalPolynomial = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial({
    ...{ right, left, up, down, front, back },
    size: CUBE_SIZE,
    format,
    type: Constants.TEXTURETYPE_FLOAT,
    gammaSpace: false,
  });
  return texture;
}
