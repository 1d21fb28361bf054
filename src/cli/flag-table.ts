/** The flags of `bake`. Those that are settings of the library take their ranges, defaults and help from its specs. */
import { choiceSpecs, HUGE, numberSpecs, type ChoiceSpec, type NumberSpec } from '../core/settings/specs.ts';
import { encodings } from '../io/images/pixels.ts';
import { formats, type Format } from '../io/write/formats.ts';
import { mappings } from '../model/project-model.ts';

/** In metres. */
export const units = { mm: 0.001, cm: 0.01, m: 1, in: 0.0254 };

/** It is a switch unless it has a `value`, a `range` or `choices`. */
export interface Flag {
  help: string;
  /** What holds without it, in words. */
  otherwise?: string | number;
  short?: string;
  /** The placeholder for a path. */
  value?: string;
  range?: { min: number; max: number };
  choices?: readonly string[];
}

type NumberFlag = Flag & Required<Pick<Flag, 'range'>>;
type ChoiceFlag<Value> = Omit<Flag, 'choices'> & { choices: readonly Value[] };

function number(
  { help, min, max }: Pick<NumberSpec, 'help' | 'min' | 'max'>,
  otherwise?: string | number,
): NumberFlag {
  return { help, otherwise, range: { min, max } };
}

function oneOf<const Value extends string>(
  choices: readonly Value[],
  help: string,
  otherwise?: string,
): ChoiceFlag<Value> {
  return { help, otherwise, choices };
}

const length = (help: string, otherwise?: string): NumberFlag =>
  number({ help, min: 1e-9, max: HUGE }, otherwise);
const choice = <Value extends string>(
  { options, help }: ChoiceSpec<Value>,
  otherwise?: string,
): ChoiceFlag<Value> => oneOf(Object.keys(options) as Value[], help, otherwise);

const { scale, midLevel, tiling, rotation, factor, edgeLength, error, strength, maxTriangles } = numberSpecs;

export const sections = {
  Files: {
    output: {
      short: 'o',
      value: 'FILE|FOLDER',
      help: "Where to write. A file's extension gives its format.",
    },
    format: oneOf(
      Object.keys(formats) as Format[],
      'The format in a folder.',
      "the model's own, or else glb",
    ),
    unit: oneOf(Object.keys(units) as (keyof typeof units)[], "The model's unit.", "its format's"),
    size: length('Scales the result so that the longest side of the model is this many millimetres.'),
    up: oneOf(['y', 'z'], "The model's upward axis.", "its format's"),
  },
  Relief: {
    height: { value: 'FILE', help: 'The height map, or a zip of a texture set that has one.' },
    scale: number(scale, "a height that suits the model's thickness"),
    'mid-level': number(midLevel, midLevel.default),
    'flat-base': { help: "Fades the relief out towards the model's lowest level." },
  },
  'Reading the map': {
    channel: oneOf(
      ['red', 'green', 'blue', 'alpha', 'luminance', ...encodings],
      'What holds the heights.',
      'as the file suggests',
    ),
    invert: { help: 'Makes black high, as for a lithophane.' },
    normalize: oneOf(
      ['on', 'off'],
      'Stretches the heights to run from 0 to 1.',
      'on for measurements, such as metres',
    ),
    vectors: choice(choiceSpecs.vectors, choiceSpecs.vectors.default),
  },
  'Laying the map': {
    mapping: oneOf(mappings, 'How the map is laid on.', 'uv, or triplanar for a mesh without UVs'),
    'tile-size': length(
      'The width of the map on the model.',
      'once across, or for triplanar half its diagonal',
    ),
    tiling: number(tiling, tiling.default),
    rotation: number({ ...rotation, help: `${rotation.help} It is in degrees.` }, rotation.default),
    axis: oneOf(['x', 'y', 'z'], 'The axis of cylindrical and spherical mapping.', 'found from the shape'),
    wrap: choice(choiceSpecs.wrap),
  },
  'Detail (by default, fine enough for the map)': {
    factor: number(factor),
    length: number(edgeLength),
    error: number(error),
    'max-triangles': number(maxTriangles, `${maxTriangles.default} unless the detail is given`),
    smoothing: choice(choiceSpecs.method, 'none'),
    strength: number(strength, `${strength.default}, or 1 for catmull-clark`),
  },
  Finishing: {
    solid: { help: 'Closes a sheet with walls and a flat base.' },
    base: length('The same, with a base this thick.', 'a fiftieth of its diagonal'),
    simplify: number({ ...maxTriangles, help: 'Collapses edges, down to this many triangles.' }),
    'simplify-error': length('Collapses edges, up to this distance.'),
    check: { help: 'Refuses a result that is open, passes through itself, or has thin walls.' },
    'min-wall': number({ min: 0, max: HUGE, help: 'The same, with this as the thinnest wall.' }, '0.4 mm'),
  },
  Other: {
    quiet: { short: 'q', help: 'Prints only warnings and refusals.' },
    help: { short: 'h', help: 'Prints this and exits.' },
  },
} satisfies Record<string, Record<string, Flag>>;

type Sections = typeof sections;
type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Table = AllOf<Sections[keyof Sections]>;
type ValueOf<Row> = Row extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Row extends { range: object }
    ? number
    : Row extends { value: string }
      ? string
      : boolean;

/** Those that were given. */
export type Flags = { [Name in keyof Table]?: ValueOf<Table[Name]> };
export type FlagName = keyof Flags;

export const flagTable: Record<FlagName, Flag> = Object.assign({}, ...Object.values(sections));

/** The flags that describe the map in `--height`. */
export const mapFlags = Object.keys({
  ...sections['Reading the map'],
  ...sections['Laying the map'],
}) as FlagName[];

export function placeholderOf({ value, range, choices }: Flag): string | undefined {
  return value ?? (range ? 'N' : choices?.join('|'));
}
