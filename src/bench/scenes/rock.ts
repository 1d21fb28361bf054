/** A ball of fractured stone on a sunlit floor, with the size, relief and framing of the editor's rock. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Displacement, HeightMap, Settings } from '../../core/types.ts';
import { dot, length, scale, type Vec3 } from '../../core/vector.ts';
import { plane, seededRandom, type IndexedMesh } from '../shapes.ts';

const [SEGMENTS, BLOCKS, RELIEF] = [8, 110, 0.25];
/** The six faces of a cube lie side by side in the maps, each with a margin. */
const FACE_FILL = 0.94;

const unit = (vector: Vec3): Vec3 => scale(vector, 1 / length(vector));

/** `s` and `t` run from -1 to 1 in equal angles. */
function directionOn(face: number, s: number, t: number): Vec3 {
  const sign = face & 1 ? -1 : 1;
  const point = [-sign * Math.tan((s * Math.PI) / 4), sign, Math.tan((t * Math.PI) / 4)];
  return unit(point.map((_, k) => point[(k + (face >> 1)) % 3]) as Vec3);
}

export function rockBall(): IndexedMesh {
  const faces = [0, 1, 2, 3, 4, 5].map((face) => {
    const { positions, uvs, indices } = plane(SEGMENTS, SEGMENTS, 2);
    for (let vertex = 0; 2 * vertex < uvs.length; vertex++) {
      const [s, t] = [positions[3 * vertex], positions[3 * vertex + 2]];
      positions.set(directionOn(face, s, t), 3 * vertex);
      uvs.set([(face + 0.5 + (s * FACE_FILL) / 2) / 6, 0.5 + (t * FACE_FILL) / 2], 2 * vertex);
    }
    return Object.assign(new VertexData(), { positions, normals: positions.slice(), uvs, indices });
  });
  const { positions, normals, uvs, indices } = faces[0].merge(faces.slice(1), true);
  return { positions, normals, uvs, indices } as IndexedMesh;
}

/** Blocks with tilted tops, steep walls and some grain. Each face has `side`² texels. */
export function rockHeights(side: number): HeightMap {
  const random = seededRandom(5);
  const spread = (size: number): Vec3 => [0, 0, 0].map(() => (2 * random() - 1) * size) as Vec3;
  const blocks = Array.from({ length: BLOCKS }, () => ({
    center: unit(spread(1)),
    top: 0.42 + 0.48 * random(),
    tilt: spread(0.7),
  }));
  const data = new Float32Array(6 * side * side).map((_, i) => {
    const [x, y] = [(i % (6 * side)) + 0.5, Math.floor(i / (6 * side)) + 0.5];
    const [s, t] = [x % side, y].map((texel) => ((2 * texel) / side - 1) / FACE_FILL);
    const point = directionOn(Math.floor(x / side), s, t);
    let [own, nearest, second] = [blocks[0], -1, -1];
    for (const block of blocks) {
      const nearness = dot(block.center, point);
      if (nearness > nearest) [own, nearest, second] = [block, nearness, nearest];
      else second = Math.max(second, nearness);
    }
    const wall = Math.max(1 - (Math.acos(second) - Math.acos(Math.min(nearest, 1))) / 0.12, 0);
    const top = Math.min(own.top + dot(own.tilt, point) - dot(own.tilt, own.center), 0.92);
    const grain = 0.025 * Math.sin(37 * point[0] + 11 * point[1]) * Math.sin(41 * point[2] + 23 * point[1]);
    return 0.06 + (top - 0.06) * (1 - wall * wall * (2 - wall)) + grain;
  });
  return { width: 6 * side, height: side, data };
}

function normalMapOf({ width, height, data }: HeightMap, scene: Scene): RawTexture {
  const risePerTexel = (RELIEF * height * FACE_FILL) / Math.PI;
  const bytes = new Uint8Array(4 * data.length).fill(255);
  data.forEach((own, i) => {
    const [alongU, alongV] = [1, width].map((step) => (data[i - step] ?? own) - (data[i + step] ?? own));
    const normal = unit([alongU * risePerTexel, alongV * risePerTexel, 1]);
    for (let k = 0; k < 3; k++) bytes[4 * i + k] = Math.round(127.5 * (1 + normal[k]));
  });
  return RawTexture.CreateRGBATexture(bytes, width, height, scene, true, false);
}

/** The normal map shades it, whatever draws the relief. */
export const rockDisplacement = (map: HeightMap): Displacement => ({
  map,
  scale: RELIEF,
  midLevel: 0.55,
  wrap: 'clamp',
  normals: 'base',
});

export const rockSettings = (map: HeightMap, pixels: number): Settings => ({
  density: { mode: 'edge', pixels },
  displacement: rockDisplacement(map),
  cull: 'coarsen',
});

export function stageRock(
  scene: Scene,
  map: HeightMap,
  geometry: IndexedMesh,
  shadowSize: number,
): { rock: Mesh; camera: ArcRotateCamera } {
  const matte = (color: Color3): StandardMaterial =>
    Object.assign(new StandardMaterial('matte', scene), {
      diffuseColor: color,
      specularColor: Color3.Black(),
    });
  const rock = new Mesh('rock', scene);
  Object.assign(new VertexData(), geometry).applyToMesh(rock);
  rock.material = Object.assign(matte(new Color3(0.8, 0.6, 0.4)), { bumpTexture: normalMapOf(map, scene) });
  const floor = CreateGround('floor', { width: 40, height: 40 }, scene);
  floor.position.y = -1.12;
  floor.material = matte(new Color3(0.8, 0.8, 0.8));
  rock.receiveShadows = floor.receiveShadows = true;

  new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.3;
  const sun = new DirectionalLight('sun', new Vector3(0.39, -0.66, 0.64), scene);
  // A fixed frustum, since the techniques' bounds differ.
  Object.assign(sun, {
    position: sun.direction.scale(-5),
    shadowFrustumSize: 2.6,
    shadowMinZ: 1,
    shadowMaxZ: 12,
  });
  const shadows = new ShadowGenerator(shadowSize, sun);
  Object.assign(shadows, { usePercentageCloserFiltering: true, bias: 0.003 }).addShadowCaster(rock, false);
  const camera = new ArcRotateCamera('camera', 0.4 - Math.PI / 2, 1.3, 4.5, Vector3.Zero(), scene);
  scene.activeCamera = Object.assign(camera, { fov: 0.6, minZ: 0.1 });
  return { rock, camera };
}

/** The root mean square of the differences in red, green and blue, in percent of black to white. */
export function imageError(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) if (i % 4 < 3) squares += (a[i] - b[i]) ** 2;
  return (100 * Math.sqrt(squares / (0.75 * a.length))) / 255;
}
