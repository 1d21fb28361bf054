/** A program that builds what the editor's own scene holds: an opened model, or the work of a `playground` script. */
import type { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { meshesOf, tessellationOf } from '../../babylon/mesh/lookup.ts';
import { Source } from '../../babylon/mesh/source.ts';
import { TextureMap } from '../../core/gpu/textures/texture-map.ts';
import { onCpu } from '../../core/heightfield/gpu-map.ts';
import { mapsIn, withMaps } from '../../core/settings/maps.ts';
import { isTexture } from '../../core/settings/resolve.ts';
import type { Settings } from '../../core/types.ts';
import type { Part } from '../scene/content.ts';
import { pickableMeshes } from '../scene/picked-meshes.ts';
import { geometryText, matrixText, optionsText } from './geometry.ts';
import { assignment, block, constructed, literal } from './literal.ts';
import { materialOf } from './materials.ts';
import { withoutDefaults } from './settings.ts';
import { finishingLines, poseLines, shownIn, type Project, type Shown } from './surfaces.ts';

const rounded = (values: number[]): number[] => values.map((value) => Number(value.toFixed(3)));
const isDrawn = (mesh: AbstractMesh): boolean => mesh.isVisible && mesh.isEnabled();
const placed = (name: string, mesh: AbstractMesh): string =>
  `${name}.setPreTransformMatrix(${matrixText(mesh.computeWorldMatrix(true))});`;

function stageLines({ content: { scene, stage } }: Project): string[] {
  const camera = scene.activeCamera as ArcRotateCamera;
  const { fov, minZ, maxZ, wheelDeltaPercentage, panningSensibility } = camera;
  const { direction, diffuse, intensity } = stage!.sun;
  const { toneMappingEnabled, toneMappingType, exposure } = scene.imageProcessingConfiguration;
  return [
    'const scene = new BABYLON.Scene(engine);',
    `scene.clearColor.set(${rounded(scene.fogColor.asArray()).join(', ')}, 1);`,
    assignment('scene.imageProcessingConfiguration', { toneMappingEnabled, toneMappingType, exposure }),
    "new BABYLON.HemisphericLight('Sky', BABYLON.Vector3.Up(), scene).intensity = 0.7;",
    `const sun = new BABYLON.DirectionalLight('Sun', ${literal(constructed('Vector3', rounded(direction.asArray())))}, scene);`,
    assignment('sun', { diffuse: constructed('Color3', rounded(diffuse.asArray())), intensity }),
    '',
    "const camera = new BABYLON.ArcRotateCamera('Camera', 0, 1, 1, BABYLON.Vector3.Zero(), scene);",
    ...poseLines('camera', camera),
    assignment('camera', {
      fov,
      minZ,
      maxZ,
      wheelDeltaPercentage,
      panningSensibility: Math.round(panningSensibility),
    }),
    'camera.attachControl(canvas);',
  ];
}

/** Its instances, which are made before it is tessellated. */
async function copyLines({ writer }: Project, name: string, mesh: Mesh): Promise<string[]> {
  const lines = mesh.instances
    .filter(isDrawn)
    .map((one) => placed(`${name}.createInstance(${literal(one.name)})`, one));
  if (!isDrawn(mesh)) lines.push(`${name}.isVisible = false;`);
  if (!mesh.hasThinInstances) return lines;
  const matrices = Float32Array.from(mesh.thinInstanceGetWorldMatrices().flatMap(({ m }) => Array.from(m)));
  return [
    ...lines,
    `${name}.thinInstanceSetBuffer('matrix', ${literal(await writer.numbers('matrices', matrices))});`,
  ];
}

async function meshLines(
  project: Project,
  name: string,
  part: Pick<Part, 'mesh' | 'cage'>,
  shown?: Shown,
): Promise<string[]> {
  const { writer } = project;
  const { mesh } = part;
  const { sideOrientation, hasVertexAlpha } = mesh;
  const material = mesh.material
    ? await materialOf(writer, mesh.material, shown?.dropsNormalMap ?? false)
    : undefined;
  if (mesh.skeleton || mesh.morphTargetManager?.numTargets)
    writer.notes.add('Skins and morph targets are left out, so meshes are in their bind pose.');
  return [
    `const ${name} = new BABYLON.Mesh(${literal(mesh.name)}, scene);`,
    await geometryText(writer, name, part, { settings: shown?.settings }),
    placed(name, mesh),
    assignment(name, { material, sideOrientation, hasVertexAlpha: hasVertexAlpha || undefined }),
    ...(await copyLines(project, name, mesh)),
  ];
}

/** The settings with each texture as the heights that it holds now, and with what a script's nodes add to them. */
async function stillSettings({ writer }: Project, { surface, settings }: Shown): Promise<Settings> {
  const { shared } = Source.of(surface.sourceMesh)!.drawing;
  for (const [, map] of mapsIn(shared.resolved)) if (map instanceof TextureMap) await map.read();
  const still = withMaps(shared.withTextureMaps(settings), onCpu);
  if (surface.trail || (still.stamp && isTexture(still.stamp.map))) {
    writer.notes.add('The trail and its tracks are left out.');
    still.stamp = undefined;
  }
  if (still.density.mode === 'local' && surface.densityCenter)
    still.density = { ...still.density, center: surface.densityCenter.getAbsolutePosition().asArray() };
  return withoutDefaults(still);
}

async function tessellatedLines(project: Project, shown: Shown): Promise<string[]> {
  const { writer, values } = project;
  const names = { mesh: writer.newName('mesh'), surface: writer.newName('surface') };
  const settings = await stillSettings(project, shown);
  const input = `${names.mesh}, ${literal(await values.written(settings))}${await optionsText(writer, settings, shown.part)}`;
  const lines = [
    ...(await meshLines(project, names.mesh, shown.part, shown)),
    `const ${names.surface} = await BabylonTessellation.TessellatedMesh.create(${input});`,
    ...(await finishingLines(project, shown, names)),
  ];
  const { borders } = shown.surface;
  if (borders) {
    const shared = await writer.variable(borders, 'borders', (name) => [
      `const ${name} = new BabylonTessellation.SharedBorders(${literal({ tolerance: borders.tolerance })});`,
    ]);
    lines.push(`${names.surface}.borders = ${shared.text};`);
  }
  for (const clone of meshesOf(shown.surface).filter((one) => one !== shown.part.mesh && isDrawn(one))) {
    const name = writer.newName('clone');
    lines.push(
      `const ${name} = ${names.mesh}.clone(${literal(clone.name)}, null, true);`,
      placed(name, clone),
      assignment(name, {
        isVisible: true,
        material: clone.material && (await materialOf(writer, clone.material, shown.dropsNormalMap)),
      }),
      ...(await copyLines(project, name, clone)),
    );
  }
  return lines;
}

export async function programFromScene(project: Project): Promise<string> {
  const { writer, content, document } = project;
  writer.notes.add('Two plain lights stand for the editor’s sky, floor and shadows.');
  if (document.code.script !== undefined)
    writer.notes.add(
      'A script that uses the editor’s scene runs nowhere else, so these are its triangle meshes as they are now, ' +
        'without its callbacks, lights or other objects.',
    );
  const sections: string[][] = [];
  for (const shown of shownIn(project)) sections.push(await tessellatedLines(project, shown));
  const casters = content.stage!.shadows.getShadowMap()!.renderList!;
  for (const mesh of pickableMeshes(content.scene).values()) {
    // The editor's floor and backdrop are neither picked nor cast shadows.
    const isOwn = !tessellationOf(mesh) && (mesh.isPickable || casters.includes(mesh));
    if (isOwn && [mesh, ...mesh.instances].some(isDrawn))
      sections.push(await meshLines(project, writer.newName('mesh'), { mesh }));
  }
  const body = [
    stageLines(project).join('\n'),
    ...writer.declarations,
    ...sections.map((lines) => lines.join('\n')),
    'return scene;',
  ];
  const entry = `${block('const createScene = async function ()', [body.join('\n\n')])};`;
  return `${[entry, ...writer.functions].join('\n\n')}\n`;
}
