/** Every choice of a project is either in its code or has a sentence here. A new field fails to compile until it has a row. */
import type { EditorDocument } from '../../io/project/document.ts';
import type { MapChoices } from '../../io/project/map-choices.ts';
import type { Editor } from '../editor.ts';
import { hasCode } from '../state/code.ts';

type Omission = (document: EditorDocument, editor: Editor) => string | false | undefined;

/** It reaches the code through the meshes' settings, vertices, maps and materials, or is no part of the scene. */
const CARRIED = undefined;

const omissions: Record<Exclude<keyof EditorDocument, 'maps'> | keyof MapChoices, Omission | typeof CARRIED> =
  {
    edits: ({ edits }) =>
      hasCode(edits) && 'The code pane holds code that has not run, and that is left out.',
    awaited: ({ awaited }) =>
      awaited && 'The files that a link names have not been opened, and are left out.',
    split: ({ split }) => split && 'The compared mode and the divider are left out.',
    freezeCamera: ({ freezeCamera }) =>
      freezeCamera && 'Density follows the camera, which the editor has frozen.',
    showCage: ({ showCage }) => showCage && 'The cage’s lines are not drawn.',
    playing: ({ playing }, { viewport }) =>
      !playing && viewport.canPlay && 'The scene moves, though the editor has paused it.',
    animation: ({ animation }) => Boolean(animation) && 'The model’s animation is left out.',
    camera: (_, { viewport, sync }) =>
      viewport.isFovWidened &&
      !sync.content!.stage &&
      'The field of view is the script’s, which this narrow view has widened.',
    // The sentences for `edits` and `split` cover these.
    withheld: CARRIED,
    comparedMode: CARRIED,
    splitPosition: CARRIED,

    name: CARRIED,
    example: CARRIED,
    model: CARRIED,
    code: CARRIED,
    fromScript: CARRIED,
    picked: CARRIED,
    parameters: CARRIED,
    mode: CARRIED,
    debugView: CARRIED,
    densities: CARRIED,
    smoothingStrength: CARRIED,
    subdivision: CARRIED,
    creases: CARRIED,
    parallaxLayers: CARRIED,
    poke: CARRIED,
    relief: CARRIED,
    maxTriangles: CARRIED,
    maxFactor: CARRIED,
    adaptiveMaxFactor: CARRIED,
    refillSeconds: CARRIED,

    slots: CARRIED,
    sets: CARRIED,
    channel: CARRIED,
    normalise: CARRIED,
    invert: CARRIED,
    normalFormat: CARRIED,
    mapping: CARRIED,
    axis: CARRIED,
    keepProportions: CARRIED,
    vectors: CARRIED,
    flatBase: CARRIED,
    sculpt: CARRIED,
    maskMarks: CARRIED,
  };

export const omissionsOf = (editor: Editor): string[] =>
  Object.values(omissions).flatMap((omission) => omission?.(editor.store.document!, editor) || []);
