/** A `createScene` script with the panel's choices: in its own settings where they fit, and else in a function after it. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { mapsIn } from '../../core/settings/maps.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { subdivides } from '../../core/subdivision/scheme.ts';
import type { Settings } from '../../core/types.ts';
import type { DisplacementOptions } from '../../io/project/document.ts';
import { mainCameraOf, poseOf } from '../scene/camera-pose.ts';
import type { Part } from '../scene/content.ts';
import { creasesOf, geometryText, matrixText, optionsText } from './geometry.ts';
import { block, Expression, literal, objectText } from './literal.ts';
import { repaintLines } from './materials.ts';
import { ScriptText } from './script-text.ts';
import { Changes, changesFrom, isPlain, withoutDefaults } from './settings.ts';
import { finishingLines, poseLines, shownIn, type Project, type Shown } from './surfaces.ts';

type Fields = Record<string, unknown>;

/** A mapping or a mask gives a mesh a child that stands in for it. */
const scriptMeshOf = ({ content }: Project, { index, part: { mesh } }: Shown): Mesh =>
  content.surfaces[index].sourceMesh === mesh.parent ? (mesh.parent as Mesh) : mesh;

/** The settings that the script's text gives the mesh. */
const givenTo = ({ scripted, parallax }: Part): Settings =>
  ({ ...scripted, ...(parallax && { displacement: undefined }) }) as Settings;

/** The changes that every call of `create` can take. */
function commonChanges(project: Project, scripted: Shown[], all: Fields[]): Fields {
  if (scripted.some((shown) => scriptMeshOf(project, shown) !== shown.part.mesh)) return {};
  // Parallax takes its map from the script's settings.
  const isNeeded = (key: string): boolean =>
    key === 'displacement' && scripted.some(({ parallax }) => parallax);
  const isCommon = ([key, value]: [string, unknown]): boolean =>
    isPlain(value) && !isNeeded(key) && all.every((other) => key in other && sameSettings(other[key], value));
  return Object.fromEntries(Object.entries(all[0] ?? {}).filter(isCommon));
}

/** The script's maps and program, as the code finds them in the settings that it calls `own`. */
function ownValues(given: Settings): Map<unknown, Expression> {
  const paths = [...mapsIn(given), ['hooks.program', given.hooks?.program] as const];
  return new Map(paths.map(([path, value]) => [value, new Expression(`own.${path}`)]));
}

async function changesText(
  { values }: Project,
  changes: Fields,
  known: Map<unknown, Expression>,
  base: string,
): Promise<string> {
  const fields: Fields = {};
  for (const [key, change] of Object.entries(changes))
    fields[key] =
      change instanceof Changes
        ? new Expression(objectText(await values.written(change.fields, known), `own.${key}`))
        : await values.written(change, known, key);
  return objectText(fields, base);
}

/** Gives the script's mesh the vertices of its stand-in. */
async function standInLines({ writer }: Project, { part, settings }: Shown): Promise<string[]> {
  const { rotationQuaternion: turn, morphTargetManager } = part.mesh;
  if (morphTargetManager) writer.notes.add('A mesh with another mapping loses its morph targets.');
  return [
    ...(morphTargetManager ? ['mesh.morphTargetManager = null;'] : []),
    await geometryText(writer, 'mesh', part, { settings, keepsSkin: true }),
    ...(turn ? [`mesh.setPreTransformMatrix(${matrixText(turn.toRotationMatrix(new Matrix()))});`] : []),
  ];
}

function paintLines(project: Project, shown: Shown): Promise<string[]> {
  const { maps, relief, fromScript } = project.document;
  const given: Partial<DisplacementOptions> = fromScript?.values.relief ?? relief;
  const differs = (key: keyof DisplacementOptions): boolean => !sameSettings(relief[key], given[key]);
  return repaintLines(project.writer, shown.part.mesh, {
    maps,
    isMoved: (['tiling', 'offset', 'rotation', 'wrap'] as const).some(differs),
    isScaled: differs('scale'),
    isRemapped: scriptMeshOf(project, shown) !== shown.part.mesh,
    dropsNormalMap: shown.dropsNormalMap,
  });
}

const NAMES = { mesh: 'mesh', surface: 'surface' };

async function scriptedLines(project: Project, shown: Shown, changes: Fields): Promise<string[]> {
  const { document, writer } = project;
  const { index, part, settings, surface } = shown;
  const known = ownValues(givenTo(part));
  const lines = await paintLines(project, shown);
  if (scriptMeshOf(project, shown) !== part.mesh) {
    const input =
      (await changesText(project, changes, known, 'own')) + (await optionsText(writer, settings, part));
    lines.push(
      'const { trail, densityCenter, borders, budget: ownBudget } = surface;',
      'surface.dispose();',
      ...(await standInLines(project, shown)),
      `surface = await BabylonTessellation.TessellatedMesh.create(mesh, ${input});`,
      'Object.assign(surface, { trail, densityCenter, borders, budget: ownBudget });',
    );
  } else {
    if (Object.keys(changes).length > 0)
      lines.push(`await surface.update(${await changesText(project, changes, known, '')});`);
    if (document.creases?.[index]?.length && part.creases && subdivides(settings.smoothing))
      lines.push(`surface.creases = ${literal(await creasesOf(writer, part.creases))};`);
  }
  if (part.parallax && !shown.parallax) lines.push('BabylonTessellation.setParallax(mesh, undefined);');
  if (part.trail && !surface.trail) lines.push('surface.trail = undefined;');
  else if (part.trail && document.refillSeconds)
    lines.push(`surface.trail.refillSeconds = ${literal(document.refillSeconds)};`);
  lines.push(...(await finishingLines(project, shown, NAMES, known)));
  return lines.some((line) => /\.\.\.own\b|\bown\./.test(line))
    ? ['const own = surface.settings;', ...lines]
    : lines;
}

/** For a mesh that the user has chosen in the panel. */
async function pickedText(project: Project, shown: Shown): Promise<string> {
  const { writer, values, content } = project;
  const mesh = scriptMeshOf(project, shown);
  const before = content.scene.meshes.filter(({ name }) => name === mesh.name).indexOf(mesh);
  const settings = literal(await values.written(withoutDefaults(shown.settings)));
  const found = `scene.meshes.filter(({ name }) => name === ${literal(mesh.name)})[${before}]`;
  const lines = [
    `const mesh = ${found};`,
    ...(await paintLines(project, shown)),
    ...(mesh === shown.part.mesh ? [] : await standInLines(project, shown)),
    `const surface = await BabylonTessellation.TessellatedMesh.create(mesh, ${settings}${await optionsText(writer, shown.settings, shown.part)});`,
    ...(await finishingLines(project, shown, NAMES)),
  ];
  if (!shown.part.isLate) return block('', lines).trimStart();
  const wait = `while (!${found}) await new Promise((resolve) => scene.onNewMeshAddedObservable.addOnce(resolve));`;
  return `// The script makes this mesh later.\n${block('(async () =>', [wait, ...lines])})();`;
}

/** One callback for all meshes. Where they differ, it tells them apart by name, and then by order. */
function callbackText(
  { writer }: Project,
  bodies: { name: string; text: string }[],
  hasPicked: boolean,
): string[] {
  if (bodies.every(({ text }) => !text)) return [];
  const isAlike = (some: typeof bodies): boolean => some.every(({ text }) => text === some[0].text);
  const cases = [...new Set(bodies.map(({ name }) => name))].flatMap((name) => {
    const [named, test] = [bodies.filter((one) => one.name === name), `mesh.name === ${literal(name)}`];
    const tests = isAlike(named) ? [test] : named.map((_, index) => `${test} && count === ${index + 1}`);
    return tests.flatMap((one, index) =>
      named[index].text ? block(`if (${one})`, [named[index].text]) : [],
    );
  });
  const lines = isAlike(bodies) && !hasPicked ? [bodies[0].text] : cases;
  return [
    `${block(`await ${writer.helper('eachSurface')}(scene, async (surface, mesh, count) =>`, lines)});`,
  ];
}

function cameraText({ content: { scene, startingPose } }: Project): string[] {
  const camera = mainCameraOf(scene)!;
  const pose = poseOf(camera);
  if (!pose || sameSettings(pose, startingPose)) return [];
  const index = scene.activeCameras?.indexOf(camera) ?? -1;
  return [poseLines(index < 0 ? 'scene.activeCamera' : `scene.activeCameras[${index}]`, camera).join('\n')];
}

export async function programFromScript(project: Project): Promise<string> {
  const { writer, content } = project;
  const script = new ScriptText(content.run.script);
  const shown = shownIn(project);
  const [scripted, picked] = [
    shown.filter(({ part }) => part.scripted),
    shown.filter(({ part }) => !part.scripted),
  ];
  const changes = scripted.map(({ part, settings }) => changesFrom(givenTo(part), settings));
  const common = script.canRewrite ? commonChanges(project, scripted, changes) : {};
  if (script.canRewrite) script.rewrite(common);

  const bodies: { name: string; text: string }[] = [];
  for (const [index, one] of scripted.entries()) {
    const rest = Object.entries(changes[index]).filter(
      ([key]) => !(key in common && script.showsAllSettings),
    );
    const lines = await scriptedLines(project, one, Object.fromEntries(rest));
    bodies.push({ name: scriptMeshOf(project, one).name, text: lines.join('\n') });
  }
  const sections = callbackText(project, bodies, picked.length > 0);
  if (picked.length > 0) sections.push('await scene.whenReadyAsync();');
  for (const one of picked) sections.push(await pickedText(project, one));
  const body = [...cameraText(project), ...writer.declarations, ...sections];
  if (body.length === 0) return `${script.toProgram()}\n`;

  const name = script.freeName('applyPanel');
  const finish = block(`async function ${name}(scene)`, [
    [...body, 'return scene;', ...writer.functions].join('\n\n'),
  ]);
  return `${script.toProgram(name)}\n\n// What was chosen in the editor’s panel, besides the settings above.\n${finish}\n`;
}
