/** Opens what a project starts from, without an engine. */
import { declarationsOf, withoutComments } from '../../core/gpu/hooks/source.ts';
import { panelDensityModes, startingDensity } from '../../core/settings/density-modes.ts';
import { layersSpec } from '../../core/settings/parallax.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import type { HeightMap } from '../../core/types.ts';
import type { Model } from '../../model/model.ts';
import { suggestHeight } from '../../model/thickness.ts';
import { scaleOf } from '../../model/transform.ts';
import { isImage } from '../file-roles.ts';
import { readModelWith } from '../read/read-model.ts';
import { readTerrain } from '../read/terrain.ts';
import { defaultViewChoices, type DisplacementOptions, type EditorDocument } from './document.ts';
import { completed, type Project, type StoredDocument } from './format.ts';
import { plainMaps } from './map-choices.ts';
import { modes, type ModeName } from './modes.ts';
import { heightAtMidLevel, startingMidLevel, worldFromModel } from './world.ts';

export interface ProjectScene {
  document: EditorDocument;
  /** Each mesh is in its own space. */
  model: Model;
  worldFromFile: number[];
  /** A terrain's own heights. */
  map?: HeightMap;
  warnings: string[];
}

/** Code is never run. Where it would decide the shape, this throws, and otherwise it says what is left out. */
function remarksOnCode({ example, code = {}, edits = {} }: StoredDocument): string[] {
  const remedy = 'Open it in the editor, and export it there.';
  if (example !== undefined || code.script !== undefined) {
    const script = example === undefined ? 'a script' : `the script of the example "${example}"`;
    throw new Error(`its scene is ${script}, and scripts are never run here. ${remedy}`);
  }
  if (declarationsOf(withoutComments(code.hooks ?? '')).has('displace'))
    throw new Error(`its shader displaces the surface, which needs a GPU. ${remedy}`);
  return [
    code.hooks?.trim() && 'Its shader is left out. It sets only factors, and so the shape is the same.',
    (edits.script ?? edits.hooks) && 'It holds code that has not been run, and that is left out.',
  ].filter((remark): remark is string => Boolean(remark));
}

/** The editor stores every field, so these stand in only for those that are newer than a project, or were left out by hand. */
function startingDocument(mode: ModeName, relief: DisplacementOptions): EditorDocument {
  const densities = panelDensityModes.map((name) => [name, { density: startingDensity(name) }]);
  return {
    ...{ code: {}, edits: {}, parameters: {}, mode, relief, maps: plainMaps, ...defaultViewChoices },
    ...{ freezeCamera: false, playing: false, refillSeconds: 0, parallaxLayers: layersSpec.default },
    densities: { ...Object.fromEntries(densities), poke: { density: { mode: 'fixed', factor: 2 } } },
    smoothingStrength: numberSpecs.strength.default,
    poke: { length: numberSpecs.length.default, target: 'input' },
    maxFactor: numberSpecs.maxFactor.default,
    maxTriangles: numberSpecs.maxTriangles.default,
  };
}

async function openTerrain(file: File, stored: StoredDocument): Promise<ProjectScene> {
  const { model, map, relief, warnings } = await readTerrain(file);
  const { 0: unit, 14: lowest } = model.meshes[0].fileFromObject!;
  const s = 1 / unit;
  const starting = startingDocument('adaptive', { scale: relief, midLevel: 0, wrap: 'clamp' });
  const worldFromFile = [s, 0, 0, 0, 0, 0, s, 0, 0, s, 0, 0, 0, -s * lowest, 0, 1];
  return { document: completed(stored, starting), model, worldFromFile, map, warnings };
}

async function openModel(files: File[], stored: StoredDocument): Promise<ProjectScene> {
  const { model, warnings } = await readModelWith(files, { keepsNodes: true });
  const worldFromFile = worldFromModel(model);
  const midLevel = startingMidLevel(model.up);
  const scale =
    stored.relief?.scale ?? scaleOf(worldFromFile) * heightAtMidLevel(suggestHeight(model), midLevel);
  const starting = startingDocument('phong', { scale, midLevel, wrap: 'repeat' });
  return { document: completed(stored, starting), model, worldFromFile, warnings };
}

export async function openScene({ document, model: files }: Project): Promise<ProjectScene> {
  const remarks = remarksOnCode(document);
  const scene = await (isImage(files[0]) ? openTerrain(files[0], document) : openModel(files, document));
  const { label, displaces, parallax } = modes[scene.document.mode];
  if (!displaces || parallax)
    remarks.push(`Its mode, ${label}, moves no vertices, so the file is not displaced.`);
  return { ...scene, warnings: [...remarks, ...scene.warnings] };
}
