/** The stored form of a document, which drafts, project files and links share. */
import { debugViews } from '../../babylon/debug-views.ts';
import { layersSpec } from '../../babylon/parallax/settings.ts';
import { checkChoice, checkFiniteArray, checkNumber, refuse } from '../../core/checks.ts';
import { choiceSpecs, numberSpecs } from '../../core/settings/specs.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import type { Settings } from '../../core/types.ts';
import { slotNames } from '../../io/images/slots.ts';
import { tabs } from '../state/code.ts';
import { checkDisplacement, type CameraPose, type EditorDocument } from '../state/document.ts';
import { examples } from '../state/examples.ts';
import type { MapChoices } from '../state/map-choices.ts';
import { modeNames, modes, type DensityName } from '../state/modes.ts';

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
  /** By the names in the document's slots. */
  images: Map<string, File>;
}

/** Returns the value, or throws an error that names the field. */
type Check = (field: string, value: unknown) => unknown;

const number =
  (range: { min: number; max: number }): Check =>
  (field, value) =>
    checkNumber(field, value, range);
const oneOf =
  (choices: readonly unknown[]): Check =>
  (field, value) =>
    checkChoice(field, value, choices as string[]);
const keyOf = <Key extends string>(choices: Record<Key, unknown>): Check => oneOf(Object.keys(choices));
const finite = number(numberSpecs.scale);
const flag = oneOf([true, false]);
const text: Check = (field, value) =>
  typeof value === 'string' ? value : refuse(field, 'is not text', 'Use a string');

function entriesOf(field: string, value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    refuse(field, 'is not an object', 'Use one');
  return Object.entries(value);
}

/** Every field is optional, and unknown ones are dropped. */
const fields =
  (checks: Record<string, Check>): Check =>
  (field, value) =>
    Object.fromEntries(
      entriesOf(field, value)
        .filter(([key]) => Object.hasOwn(checks, key))
        .map(([key, entry]) => [key, checks[key](`${field}.${key}`, entry)]),
    );

const each = (keys: string[], check: Check): Check =>
  fields(Object.fromEntries(keys.map((key) => [key, check])));

/** For groups of the library's settings, which it checks itself, so that it may gain more. */
const judgedBy =
  <Value>(judge: (value: Value) => unknown): Check =>
  (field, value) => {
    entriesOf(field, value);
    judge(value as Value);
    return value;
  };

const densityNames: DensityName[] = Object.values(modes).map(({ density }) => density);

const documentChecks: Record<keyof EditorDocument, Check> = {
  example: oneOf(examples.map(({ name }) => name)),
  model: text,
  code: each(tabs, text),
  edits: each(tabs, text),
  withheld: oneOf(['link', 'file', 'hang', 'failure']),
  parameters: (field, value) =>
    Object.fromEntries(
      entriesOf(field, value).map(([name, entry]) => [name, finite(`${field}.${name}`, entry)]),
    ),
  camera(field, value) {
    const { target, alpha, beta, radius } = Object.fromEntries(
      entriesOf(field, value),
    ) as unknown as CameraPose;
    checkFiniteArray(`${field}.target`, target, 3);
    return {
      target: Array.from(target),
      ...(each(['alpha', 'beta', 'radius'], finite)(field, { alpha, beta, radius }) as object),
    };
  },
  mode: oneOf(modeNames),
  comparedMode: oneOf(modeNames),
  split: flag,
  splitPosition: number({ min: 0, max: 1 }),
  debugView: oneOf(debugViews),
  freezeCamera: flag,
  densities: each(
    densityNames,
    judgedBy((group: Settings) => resolveSettings(group, { patchCount: 1, quadCount: 0 })),
  ),
  smoothingStrength: number(numberSpecs.strength),
  parallaxLayers: number(layersSpec),
  poke: fields({ length: number(numberSpecs.length), target: oneOf(['input', 'tessellated']) }),
  relief: judgedBy(checkDisplacement),
  maps: fields({
    slots: each(slotNames, text),
    channel: keyOf<MapChoices['channel']>({ red: 1, green: 1, blue: 1, alpha: 1, luminance: 1 }),
    normalise: flag,
    invert: flag,
    normalFormat: keyOf<MapChoices['normalFormat']>({ opengl: 1, directx: 1 }),
    mapping: keyOf<MapChoices['mapping']>({ uv: 1, triplanar: 1, planar: 1, cylindrical: 1, spherical: 1 }),
    vectors: keyOf(choiceSpecs.vectors.options),
    flatBase: flag,
  } satisfies Record<keyof MapChoices, Check>),
  maxTriangles: number(numberSpecs.maxTriangles),
  maxFactor: number(numberSpecs.maxFactor),
  playing: flag,
  animation: number({ min: 0, max: Infinity }),
  refillSeconds: number({ min: 0, max: Infinity }),
};

// The messages continue "Cannot open NAME: " or "Cannot save the project: ".

export function checkDocumentLength(length: number): void {
  if (length > MAX_DOCUMENT_LENGTH)
    throw new Error(
      `its code and settings pass the limit of ${MAX_DOCUMENT_LENGTH.toLocaleString('en')} characters.`,
    );
}

function readsBack([key, value]: [string, unknown]): boolean {
  try {
    documentChecks[key as keyof EditorDocument](key, JSON.parse(JSON.stringify(value)));
    return true;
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

export function parseJson(json: string): unknown {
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
  try {
    const stored = fields(documentChecks)('document', document) as StoredDocument;
    if ((stored.example === undefined) === (stored.model === undefined))
      refuse('document', 'must start from one thing', 'Name an example or a model');
    return stored;
  } catch (cause) {
    throw new Error(`it is damaged, or from a newer editor. ${(cause as Error).message}`, { cause });
  }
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
    maps: { ...starting.maps, ...stored.maps },
  };
}
