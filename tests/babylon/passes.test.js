import '@babylonjs/core/Engines/WebGPU/Extensions/engine.multiRender.js';
import { GlowLayer } from '@babylonjs/core/Layers/glowLayer.js';
import { HighlightLayer } from '@babylonjs/core/Layers/highlightLayer.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { MirrorTexture } from '@babylonjs/core/Materials/Textures/mirrorTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Plane } from '@babylonjs/core/Maths/math.plane.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { SSAO2RenderingPipeline } from '@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/ssao2RenderingPipeline.js';
import '@babylonjs/core/Rendering/depthRendererSceneComponent.js';
import '@babylonjs/core/Rendering/geometryBufferRendererSceneComponent.js';
import '@babylonjs/core/Rendering/outlineRenderer.js';
import '@babylonjs/core/Rendering/prePassRendererSceneComponent.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed, mapOf, spiked } from '../support/meshes.js';

const context = useScene(64);
const { ground } = context;
const hill = { map: mapOf(32, 32, (u, v) => Math.max(1 - 3 * Math.hypot(u - 0.5, v - 0.5), 0)), scale: 1.2 };

function lit(mesh) {
  const material = new StandardMaterial('lit', context.scene);
  return Object.assign(mesh, { material, receiveShadows: true });
}

/** Its frustum is fixed, since bounds differ between a tessellated mesh and a baked one. */
function lowSun() {
  const sun = new DirectionalLight('sun', new Vector3(1, -0.4, 0), context.scene);
  return Object.assign(sun, {
    position: new Vector3(-8, 3.2, 0),
    shadowMinZ: 0,
    shadowMaxZ: 16,
    shadowFrustumSize: 8,
  });
}

/** Each adds a pass that draws a mesh. It may return a texture to look at, in place of the picture. */
const passes = {
  'a shadow map'(mesh) {
    Object.assign(new ShadowGenerator(128, lowSun()), { bias: 0.005 }).addShadowCaster(lit(mesh), false);
  },
  'shadow cascades'(mesh) {
    const shadows = new CascadedShadowGenerator(128, lowSun());
    Object.assign(shadows, { bias: 0.01, numCascades: 2, freezeShadowCastersBoundingInfo: true });
    shadows.shadowCastersBoundingInfo.reConstruct(new Vector3(-2, -2, -2), new Vector3(2, 2, 2));
    shadows.addShadowCaster(lit(mesh), false);
  },
  'the depth buffer': () => context.scene.enableDepthRenderer(undefined, false, true).getDepthMap(),
  'the geometry buffer': () => context.scene.enableGeometryBufferRenderer().getGBuffer().textures[0],
  'ambient occlusion'() {
    const { scene, camera } = context;
    const ssao = new SSAO2RenderingPipeline('ssao', scene, 1, [camera]);
    Object.assign(ssao, { samples: 4, bypassBlur: true, totalStrength: 3 });
  },
  'a mirror'(mesh) {
    const mirror = new MirrorTexture('mirror', 64, context.scene);
    Object.assign(mirror, { mirrorPlane: new Plane(0, 0, 1, -1.5), renderList: [mesh] });
    context.scene.customRenderTargets.push(mirror);
    return mirror;
  },
  'a glow layer'(mesh) {
    new GlowLayer('glow', context.scene, { blurKernelSize: 8 }).addIncludedOnlyMesh(mesh);
  },
  'a highlight layer'(mesh) {
    new HighlightLayer('highlight', context.scene).addMesh(mesh, Color3.Red());
  },
  'an outline'(mesh) {
    Object.assign(mesh, { renderOutline: true, outlineWidth: 0.15, outlineColor: Color3.Red() });
  },
  'a wireframe'(mesh) {
    mesh.material.wireframe = true;
  },
};

async function look(texture) {
  const { data } = await context.render();
  const values = texture ? await texture.readPixels() : data;
  return Array.from(values, (value) => (values instanceof Float32Array ? value : value / 255));
}

const differing = (a, b) => a.filter((value, i) => Math.abs(value - b[i]) > 0.02).length;

// The ordinary mesh is drawn by Babylon alone, and so is the truth.
test.each(Object.keys(passes))('%s draws what it draws of an ordinary mesh of that shape', async (name) => {
  const { scene, camera } = context;
  camera.maxZ = 8;
  context.lookAt([0, 1.6, -3.5], [0, 0.3, 0]);
  const source = ground(2, 1);
  // Spare capacity holds stale triangles, which a pass without the draw arguments would show.
  const mesh = await TessellatedMesh.create(source, {
    density: fixed(20),
    displacement: { ...hill, scale: 2 },
  });
  await context.render();
  mesh.update({ density: fixed(6), displacement: hill });
  const plain = await look();
  const texture = passes[name](source);
  const tessellated = await look(texture);
  const baked = await mesh.bake();
  mesh.dispose();
  baked.setEnabled(false);
  const flat = await look(texture);
  VertexData.ExtractFromMesh(baked).applyToMesh(source);
  const ordinary = await look(texture);

  expect(scene.getActiveMeshes().data[0]).toBe(source);
  expect(differing(ordinary, flat)).toBeGreaterThan(100);
  if (!texture) expect(differing(ordinary, plain)).toBeGreaterThan(100);
  expect(differing(tessellated, ordinary)).toBeLessThan(10);
});

test.each(['none', 'coarsen'])(
  'with cull %s, a spike off screen throws its shadow into view',
  async (cull) => {
    // The spike stands on a vertex of the input, which is all that coarsening keeps of it.
    const source = lit(ground(8, 8));
    Object.assign(new ShadowGenerator(512, lowSun()), { bias: 0.005 }).addShadowCaster(source);
    context.lookAt([3, 1.5, -0.001], [3, 0, 0]);
    const mesh = await TessellatedMesh.create(source, { density: fixed(4), displacement: spiked(2), cull });
    const picture = await context.render();
    expect(picture.at([3, 0, 0])[0]).toBeLessThan(10);
    expect(picture.at([3, 0, 0.55])[0]).toBeGreaterThan(80);
    expect(mesh.statistics.patches.culled > 0).toBe(cull === 'coarsen');
  },
);

test('a mesh that is wholly off screen throws its shadow, and follows its settings', async () => {
  const [caster, floor] = [ground(2), lit(ground(2))];
  floor.position.x = 3.6;
  Object.assign(new ShadowGenerator(512, lowSun()), { bias: 0.005 }).addShadowCaster(caster);
  context.lookAt([3.5, 0.5, -0.001], [3.5, 0, 0]);
  const mesh = await TessellatedMesh.create(caster, { density: fixed(16) });
  expect((await context.render()).at([3.5, 0, 0])[0]).toBeGreaterThan(80);
  mesh.update({ displacement: { ...hill, scale: 1.8 } });
  expect((await context.render()).at([3.5, 0, 0])[0]).toBeLessThan(10);
});
