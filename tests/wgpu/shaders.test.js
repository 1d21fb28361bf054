import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { EffectWrapper } from '@babylonjs/core/Materials/effectRenderer.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { compileHooks, setParallax, TessellatedMesh, Trail } from '../../src/babylon/index.ts';
import swell from '../../src/bench/scenes/swell.fragment.wgsl';
import { compileBatchPasses } from '../../src/core/gpu/batch/passes.ts';
import { compileInstancePasses } from '../../src/core/gpu/instances/instance-sorter.ts';
import { loadAllPasses } from '../../src/core/gpu/passes/downloads.ts';
import { compilePasses } from '../../src/core/gpu/pipeline.ts';
import { cageSupport } from '../../src/core/gpu/subdivision/slot.ts';
import { borderKernels } from '../../src/core/gpu/borders/pool-records.ts';
import { link } from '../../src/core/gpu/shaders/link.ts';
import { kernelFor } from '../../src/core/gpu/textures/kernels.ts';
import { colorByHeight } from '../../src/editor/scripting/kit/height-colors.ts';
import { MappingPlugin, shadingOf } from '../../src/editor/scene/maps/mapping-plugin.ts';
import { useScene } from '../support/babylon.js';
import { callInDeno } from '../support/deno.js';
import { fixed, raised } from '../support/meshes.js';

const context = useScene(128, { ownDevice: true });
const validate = (shaders) => callInDeno('tests/wgpu/validate.deno.js', shaders);

const files = ['src', 'assets']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => path.endsWith('.wgsl'))
  .map((path) => ({ label: path.replaceAll('\\', '/'), code: readFileSync(path, 'utf8') }));
const hooks = files.filter(({ label }) => label.startsWith('assets/'));
const benchmark = files
  .filter(({ label }) => label.startsWith('src/bench/') && !label.endsWith('.fragment.wgsl'))
  .map(({ label, code }) => ({ label, code: link(code) }));

/** Collects the shaders that are made on a device, with the constants of their pipelines. */
function recordShaders(device) {
  const shaders = new Map();
  const createModule = device.createShaderModule.bind(device);
  device.createShaderModule = ({ label, code }) => {
    const module = createModule({ label, code });
    shaders.set(module, { label, code });
    return module;
  };
  // The library compiles every variant at once only for hardware. Their output is not wanted here, so none is compiled.
  Object.defineProperty(device, 'adapterInfo', { value: { architecture: '', description: '' } });
  const idle = { module: createModule({ code: '@compute @workgroup_size(1) fn main() {}' }) };
  device.createComputePipelineAsync = async ({ layout, compute: { module, constants = {} } }) => {
    shaders.get(module).constants = constants;
    return device.createComputePipeline({ layout, compute: idle });
  };
  return shaders;
}

async function useEveryShader() {
  const { scene } = context;
  const mesh = await TessellatedMesh.create(context.ground(), { density: fixed(2) });
  for (const view of ['wireframe', 'factors', 'normals', 'gradient']) {
    mesh.debugView = view;
    await context.render();
  }
  for (const { code } of hooks) await compileHooks(scene, code);

  new DirectionalLight('sun', Vector3.Down(), scene);
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
  // These get their shader modules only when they are about to run.
  for (const format of ['rgba8unorm-srgb', 'r16uint', 'r32sint'])
    kernelFor(context.device, 'copy', 1, format).describe();
  for (const name of ['borders', 'errors', 'halve']) kernelFor(context.device, name).describe();
  for (const kernel of Object.values(borderKernels(context.device))) kernel.describe();
  const cage = await TessellatedMesh.create(context.ground(), {
    density: fixed(2),
    smoothing: { method: 'catmull-clark' },
  });
  cage.dispose();
  await loadAllPasses();
  await compileInstancePasses(context.device);
  for (const kernel of [
    ...(await compilePasses(context.device)),
    ...(await compileBatchPasses(context.device)),
  ])
    if (kernel.with(cageSupport.modules) !== kernel) kernel.with(cageSupport.modules).describe();
  await compileHooks(scene, 'var own: texture_2d<f32>;');
  await new EffectWrapper({
    engine: context.engine,
    fragmentShader: swell,
    shaderLanguage: ShaderLanguage.WGSL,
  }).effect.whenCompiledAsync();
  const trail = await Trail.create(scene, { size: 4, depth: 0.1, resolution: 64 });
  const compile = (Material, prepare) => {
    const ground = context.ground();
    ground.material = Object.assign(new Material('material', scene), { bumpTexture: texture });
    prepare(ground);
    return ground.material.forceCompilationAsync(ground);
  };
  for (const Material of [PBRMaterial, StandardMaterial]) {
    await compile(Material, ({ material }) => trail.shade(material));
    await compile(Material, (ground) =>
      setParallax(ground, { method: 'occlusion', displacement: raised(1) }),
    );
  }
  await compile(PBRMaterial, ({ material }) =>
    colorByHeight(material, { center: [0, 0, 0], radius: 1 }, [
      { height: 0, color: [1, 1, 1], roughness: 1 },
    ]),
  );
  await compile(PBRMaterial, (ground) => {
    shadingOf.set(ground, { triplanarTile: 1, following: [texture], mask: texture });
    MappingPlugin.addTo(ground.material);
  });
}

/** Linking and Babylon's preprocessor rewrite or drop some lines, so a file counts as used if most of them are. */
function unusedFiles(shaders) {
  const plain = (text) => text.replace(/\/\/.*|hook_|[ \t]/g, '');
  const all = plain(shaders.map(({ code }) => code).join('\n'));
  const isUsed = (lines) => lines.filter((line) => all.includes(line)).length > lines.length / 2;
  return files
    .filter(({ code }) => !isUsed(plain(code).match(/^(?!#|attribute|uniform|varying).{10,}/gm)))
    .map(({ label }) => label);
}

test('naga accepts every shader, and would name one that it does not', async () => {
  const recorded = recordShaders(context.device);
  await useEveryShader();
  const shaders = [...recorded.values(), ...benchmark];
  expect(unusedFiles(shaders)).toEqual([]);

  const faulty = { label: 'faulty', code: 'fn f() -> f32 { return 1u; }' };
  expect(await validate([...shaders, faulty])).toEqual([expect.stringMatching(/^faulty: /)]);
});
