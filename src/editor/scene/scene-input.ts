import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { numberSpecs } from '../../core/settings/specs.ts';
import { startingSettings, type Example, type Quality } from '../state/example.ts';
import type { EditorDocument, ViewChoices } from '../../io/project/document.ts';
import { hasUvs, isUnevenlyScaled } from './maps/measures.ts';
import { plainMaps } from '../../io/project/map-choices.ts';
import type { SceneInput } from './content.ts';

const budgets: Record<Quality, number> = { low: 1_000_000, high: numberSpecs.maxTriangles.default };

/** For a scene that no file gave its axes. As STL has it, Z is up, and the front faces -Y. */
export function spacesOfScene(scene?: Scene): Pick<SceneInput, 'fileFromWorld' | 'gltfFromWorld'> {
  const z = scene?.useRightHandedSystem ? -1 : 1;
  return {
    fileFromWorld: Matrix.FromValues(1, 0, 0, 0, 0, 0, 1, 0, 0, z, 0, 0, 0, 0, 0, 1),
    gltfFromWorld: Matrix.Scaling(1, 1, -z),
  };
}

export function exampleInput(example: Example, quality: Quality): SceneInput {
  return {
    example: example.name,
    title: example.title,
    caption: example.description,
    parts: [],
    mode: example.mode,
    defaults: example.defaults(quality === 'high'),
    displacement: example.displacement,
    ...spacesOfScene(),
    dispose: () => {},
  };
}

export function startingMapping({
  parts,
  displacement: usual,
  startingHeight = usual.scale,
}: SceneInput): Pick<EditorDocument, 'relief' | 'maps'> {
  const displacement = { ...usual, scale: startingHeight };
  const meshes = parts.map(({ mesh }) => mesh);
  return {
    relief: meshes.some(isUnevenlyScaled) ? { ...displacement, units: 'world' } : displacement,
    maps: { ...plainMaps, mapping: meshes.length === 0 || meshes.some(hasUvs) ? 'uv' : 'triplanar' },
  };
}

export function startingDocument(input: SceneInput, view: ViewChoices, quality: Quality): EditorDocument {
  const { comparedMode, split, splitPosition, debugView } = view;
  return {
    example: input.example,
    code: {},
    edits: {},
    parameters: {},
    mode: input.mode,
    ...{ comparedMode, split, splitPosition, debugView },
    ...startingSettings(input.defaults),
    ...startingMapping(input),
    maxTriangles: Math.max(budgets[quality], input.leastBudget ?? 0),
  };
}
