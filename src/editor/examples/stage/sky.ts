import { Constants } from '@babylonjs/core/Engines/constants.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import '@babylonjs/core/Materials/Textures/baseTexture.polynomial.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { CubeMapToSphericalPolynomialTools } from '@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js';
import { ToHalfFloat } from '@babylonjs/core/Misc/textureTools.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Look, Rgb, Sun, Vec3 } from '../example.ts';
import { mix, smoothstep } from '../maps/math.ts';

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

export function directionTo({ azimuth, elevation }: Sun): Vector3 {
  const level = Math.cos(elevation);
  return new Vector3(Math.cos(azimuth) * level, Math.sin(elevation), Math.sin(azimuth) * level);
}

/** At and below the horizon this is the haze's one colour, which is what hides the ground's edge. */
function skyRadiance({ sky, sun }: Look, direction: Vector3): Rgb {
  const altitude = Math.max(direction.y, 0);
  const clearness = smoothstep(0, 0.08, altitude) * (1 - Math.exp(-4.5 * altitude));
  const towardsSun = Vector3.Dot(direction, directionTo(sun));
  const glow = 0.2 * sun.intensity * Math.exp(5 * (towardsSun - 1));
  return sky.horizon.map((haze, i) => mix(haze, sky.zenith[i] + glow * sun.color[i], clearness)) as Rgb;
}

function paintFace(look: Look, directionAt: (s: number, t: number) => Vec3): Float32Array {
  const texels = new Float32Array(CUBE_SIZE * CUBE_SIZE * 4);
  const centre = (index: number): number => (2 * index + 1) / CUBE_SIZE - 1;
  for (let y = 0; y < CUBE_SIZE; y++) {
    for (let x = 0; x < CUBE_SIZE; x++) {
      const direction = Vector3.FromArray(directionAt(centre(x), centre(y))).normalize();
      const ground = smoothstep(0, -0.25, direction.y);
      const color = skyRadiance(look, direction).map((sky, i) => mix(sky, look.sky.ground[i], ground));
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

/** The sky as a backdrop. An unlit PBR material tone-maps it exactly as the haze is. */
export function createBackdrop(scene: Scene, look: Look): Mesh {
  const dome = CreateSphereVertexData({
    segments: 32,
    diameter: look.haze.end * 4,
    sideOrientation: Mesh.BACKSIDE,
  });
  const positions = dome.positions ?? [];
  const colors: number[] = [];
  for (let offset = 0; offset < positions.length; offset += 3) {
    colors.push(...skyRadiance(look, Vector3.FromArray(positions, offset).normalize()), 1);
  }
  dome.colors = colors;

  const material = new PBRMaterial('Sky', scene);
  material.unlit = true;
  material.fogEnabled = false;
  material.backFaceCulling = false;

  const mesh = new Mesh('Sky', scene);
  dome.applyToMesh(mesh);
  mesh.material = material;
  mesh.infiniteDistance = true;
  mesh.isPickable = false;
  return mesh;
}
