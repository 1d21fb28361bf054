/** The stored form of a document, which drafts, project files and links share. */
import * as v from 'valibot';
import { debugViews } from '../../core/settings/debug-views.ts';
import { layersSpec } from '../../core/settings/parallax.ts';
import { checkChoice } from '../../core/checks.ts';
import { panelDensityModes } from '../../core/settings/density-modes.ts';
import { choiceSpecs, numberSpecs } from '../../core/settings/specs.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import type { Settings } from '../../core/types.ts';
import { slotNames } from '../../io/images/slots.ts';
import { FIRST_TILE, LAST_TILE } from '../../io/images/tiles.ts';
import { checkDisplacement, type Code, type EditorDocument } from './document.ts';
import { exampleNames } from './example-names.ts';
import { hasAxis, imagesIn, type MapChoices } from './map-choices.ts';
import { modeNames, type DensityName } from './modes.ts';

/** A new mode or an optional setting keeps it. Raise it only when a stored value changes its meaning. */
export const FORMAT_VERSION = 1;
const FORMAT = 'babylon-tessellation';
export const MAX_DOCUMENT_LENGTH = 1_000_000;

type Groups = 'densities' | 'poke' | 'relief' | 'maps';
/** What it lacks comes from the example or the model that it starts from. */
export type StoredDocument = Partial<Omit<EditorDocument, Groups>> & {
  [Key in Groups]?: Partial<EditorDocument[Key]>;
};

/** A document and the files that it names. */
export interface Project {
  document: StoredDocument;
  /** The model itself comes first. */
  model: File[];
  /** By their names in the document. */
  images: Map<string, File>;
}

/** The images that a document names: those in its slots, and its sculpted maps. */
export const imagesNamedBy = ({ maps }: StoredDocument): string[] => [
  ...imagesIn(maps),
  ...Object.values(maps?.sculpt?.files ?? {}),
];

const within = ({ min, max }: { min: number; max: number }): v.GenericSchema =>
  v.pipe(v.number(), v.minValue(min), v.maxValue(max));
const finite = within(numberSpecs.scale);
const slot = v.pipe(v.number(), v.integer(), v.minValue(0));
const keyOf = <Key extends string>(choices: Record<Key, unknown>): v.GenericSchema =>
  v.picklist(Object.keys(choices));

/** Valibot would take a list for an object. */
const anyObject = v.custom<object>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'It is not an object',
);

/** Every field is optional, and unknown ones are dropped. */
const fields = (entries: v.ObjectEntries): v.GenericSchema =>
  v.pipe(anyObject, v.partial(v.object(entries)) as v.GenericSchema<object>);

const each = (keys: string[], schema: v.GenericSchema): v.GenericSchema =>
  fields(v.entriesFromList(keys, schema));

/** For groups of the library's settings, which it checks itself, so that it may gain more. */
const checkedBy = <Value>(check: (value: Value) => unknown): v.GenericSchema =>
  v.pipe(
    anyObject,
    v.rawCheck(({ dataset, addIssue }) => {
      try {
        if (dataset.typed) check(dataset.value as Value);
      } catch (error) {
        addIssue({ message: (error as Error).message });
      }
    }),
  );

const point = v.pipe(v.array(v.pipe(v.number(), v.finite())), v.length(3));
const anyMark = { towards: point, erases: v.optional(v.boolean()) };
const markSchema = v.union([
  v.object({ ...anyMark, point, angle: within({ min: 0, max: 180 }) }),
  v.object({
    ...anyMark,
    points: v.pipe(v.array(point), v.nonEmpty()),
    radius: within({ min: 1e-30, max: 1e30 }),
  }),
]);

const codeSchema = each(['script', 'hooks'] satisfies (keyof Code)[], v.string());
const slotsSchema = each(slotNames, v.string());
const place = {
  material: v.optional(v.string()),
  tile: v.optional(v.pipe(v.number(), v.integer(), v.minValue(FIRST_TILE), v.maxValue(LAST_TILE))),
};
const densityNames: DensityName[] = [...(panelDensityModes as DensityName[]), 'poke'];

export const documentFields: Record<keyof EditorDocument, v.GenericSchema> = {
  name: v.string(),
  example: v.picklist(exampleNames),
  model: v.string(),
  code: codeSchema,
  edits: codeSchema,
  withheld: v.picklist(['link', 'file', 'hang', 'failure']),
  fromScript: v.object({
    values: v.lazy(() => fields(documentFields)),
    size: within({ min: 1e-30, max: 1e30 }),
    hooks: v.optional(v.string()),
  }),
  picked: v.array(v.string()),
  parameters: v.record(v.string(), finite),
  camera: v.object({
    target: point,
    alpha: finite,
    beta: finite,
    radius: finite,
  }),
  mode: v.picklist(modeNames),
  comparedMode: v.picklist(modeNames),
  split: v.boolean(),
  splitPosition: within({ min: 0, max: 1 }),
  debugView: v.picklist(debugViews),
  freezeCamera: v.boolean(),
  densities: each(
    densityNames,
    checkedBy((group: Settings) => resolveSettings(group, { patchCount: 1, quadCount: 0 })),
  ),
  smoothingStrength: within(numberSpecs.strength),
  subdivision: fields({
    strength: within(numberSpecs.strength),
    boundary: keyOf(choiceSpecs.boundary.options),
    creaseAngle: within(numberSpecs.creaseAngle),
  }),
  creases: v.record(v.string(), v.array(v.strictTuple([slot, slot, within({ min: 0, max: 10 })]))),
  showCage: v.boolean(),
  parallaxLayers: within(layersSpec),
  poke: fields({ length: within(numberSpecs.length), target: v.picklist(['input', 'tessellated']) }),
  relief: checkedBy(checkDisplacement),
  maps: fields({
    slots: slotsSchema,
    sets: v.array(v.object({ ...place, slots: slotsSchema })),
    channel: keyOf<MapChoices['channel']>({
      red: 1,
      green: 1,
      blue: 1,
      alpha: 1,
      luminance: 1,
      'terrain-rgb': 1,
      terrarium: 1,
    }),
    normalise: v.boolean(),
    invert: v.boolean(),
    normalFormat: keyOf<MapChoices['normalFormat']>({ opengl: 1, directx: 1 }),
    mapping: keyOf<MapChoices['mapping']>({ uv: 1, triplanar: 1, planar: 1, cylindrical: 1, spherical: 1 }),
    vectors: keyOf(choiceSpecs.vectors.options),
    axis: keyOf<MapChoices['axis']>({ auto: 1, x: 1, y: 1, z: 1, upright: 1 }),
    keepProportions: v.boolean(),
    flatBase: v.boolean(),
    sculpt: v.object({
      depth: within({ min: 1e-30, max: numberSpecs.scale.max }),
      files: v.record(v.string(), v.string()),
      inObjectSpace: v.optional(v.boolean()),
    }),
    maskMarks: v.array(markSchema),
  } satisfies Record<keyof MapChoices, v.GenericSchema>),
  awaited: v.array(
    v.object({
      name: v.string(),
      size: v.optional(v.number()),
      slot: v.optional(v.picklist(slotNames)),
      ...place,
    }),
  ),
  maxTriangles: within(numberSpecs.maxTriangles),
  maxFactor: within(numberSpecs.maxFactor),
  adaptiveMaxFactor: within(numberSpecs.maxFactor),
  playing: v.boolean(),
  animation: within({ min: 0, max: Infinity }),
  refillSeconds: within({ min: 0, max: Infinity }),
};

const documentSchema = v.pipe(
  fields(documentFields) as v.GenericSchema<StoredDocument>,
  v.check(
    ({ example, model }) => (example === undefined) !== (model === undefined),
    'It must start from one thing. Name an example or a model',
  ),
);

// The messages continue "Cannot open NAME: " or "Cannot save the project: ".

export function checkDocumentLength(length: number): void {
  if (length > MAX_DOCUMENT_LENGTH)
    throw new Error(
      `its code and settings pass the limit of ${MAX_DOCUMENT_LENGTH.toLocaleString('en')} characters.`,
    );
}

function readsBack([key, value]: [string, unknown]): boolean {
  try {
    return v.is(documentFields[key as keyof EditorDocument], JSON.parse(JSON.stringify(value)));
  } catch {
    return false;
  }
}

/** A script can set what JSON cannot hold, such as a camera at NaN. That is left out, or nothing would open again. */
export function writeDocument(whole: StoredDocument): string {
  const document = Object.fromEntries(Object.entries(whole).filter(readsBack));
  const json = JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, document });
  checkDocumentLength(json.length);
  return json;
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new Error('it is damaged or cut short.', { cause });
  }
}

export function readDocument(json: string): StoredDocument {
  checkDocumentLength(json.length);
  const { format, version, document } = Object(parseJson(json));
  if (format !== FORMAT || !Number.isInteger(version) || version < 1)
    throw new Error('it is not a project of this editor.');
  if (version > FORMAT_VERSION)
    throw new Error(
      `it is from a newer editor, in format ${version}, and this one reads up to ${FORMAT_VERSION}.`,
    );
  const result = v.safeParse(documentSchema, document, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = ['document', v.getDotPath(issue) ?? []].flat().join('.');
  const problem = issue.message.slice(0, 300).replace(/\.$/, '');
  throw new Error(`it is damaged, or from a newer editor. ${field}: ${problem}.`);
}

/** Fills what a stored document lacks. */
export function completed(stored: StoredDocument, starting: EditorDocument): EditorDocument {
  const densities = { ...starting.densities, ...stored.densities };
  for (const name of densityNames) {
    const [found, wanted] = [densities, starting.densities].map((groups) => groups[name].density.mode);
    checkChoice(`document.densities.${name}.density.mode`, found, [wanted]);
  }
  return {
    ...starting,
    ...stored,
    densities,
    poke: { ...starting.poke, ...stored.poke },
    relief: { ...starting.relief, ...stored.relief },
    maps: {
      ...starting.maps,
      // A project that is older than these two choices opens as it looked.
      ...(hasAxis(stored.maps ?? {}) && { axis: 'upright' }),
      ...(imagesIn(stored.maps).length > 0 && { keepProportions: false }),
      ...stored.maps,
    },
  };
}
