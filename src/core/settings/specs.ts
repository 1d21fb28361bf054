/** Each setting's label, range, default and help. Validation and panels follow from this table. */

export interface NumberSpec {
  label: string;
  help: string;
  min: number;
  max: number;
  /** What an optional setting is when left out, and where a panel starts a required one. */
  default: number;
  /** The part of the range that a slider covers. Lengths suit a model about one unit across. */
  /** A density's field that may be left out. */
  optional?: boolean;
  slider: { min: number; max: number; step: number };
}

export interface ChoiceSpec<Value extends string = string> {
  label: string;
  help: string;
  /** Labels by value. */
  options: Record<Value, string>;
  default: Value;
}

export interface SwitchSpec {
  label: string;
  help: string;
  default: boolean;
}

/** The most that one pattern can cut. Beyond it, patches are split first. */
export const MAX_FACTOR = 64;

/** The largest magnitude whose square a 32-bit float still holds. */
export const HUGE = 1e18;
const factorRange = { min: 1, max: 65_536, slider: { min: 1, max: MAX_FACTOR, step: 0.1 } };
const lengthRange = { min: 0, max: HUGE, slider: { min: 0, max: 20, step: 0.01 } };

export const numberSpecs = {
  factor: {
    label: 'Factor',
    help: 'How many segments each edge is cut into. Triangles grow with its square.',
    default: 16,
    ...factorRange,
  },
  inside: {
    label: 'Inside factor',
    help: 'How finely the inside of a patch is cut, apart from its edges.',
    default: 16,
    ...factorRange,
  },
  minDistance: {
    label: 'Near distance',
    help: 'Closer to the camera than this, patches get the whole factor.',
    default: 1,
    ...lengthRange,
  },
  maxDistance: {
    label: 'Far distance',
    help: 'Beyond this, patches get a hundredth of the factor.',
    default: 10,
    ...lengthRange,
  },
  pixels: {
    label: 'Edge length',
    help: 'The length on screen, in pixels, that generated edges aim for. Smaller is finer.',
    default: 8,
    min: 0.001,
    max: HUGE,
    slider: { min: 2, max: 64, step: 0.5 },
  },
  errorPixels: {
    label: 'Error',
    help: 'How far, in pixels, the triangles may lie from the true surface. Flat areas stay coarse.',
    default: 1,
    min: 0.001,
    max: HUGE,
    slider: { min: 0.25, max: 8, step: 0.05 },
  },
  evenness: {
    label: 'Evenness',
    help: 'Holds large triangles to a smaller error, since they fill more of the picture. It suits surfaces that are rough all over.',
    default: 0,
    min: 0,
    max: 1,
    slider: { min: 0, max: 1, step: 0.05 },
    optional: true,
  },
  edgeLength: {
    label: 'Longest edge',
    help: "No edge is longer than this, in the mesh's own units.",
    default: 0.05,
    min: 1e-9,
    max: HUGE,
    slider: { min: 0.005, max: 0.5, step: 0.005 },
  },
  error: {
    label: 'Tolerance',
    help: "How far the triangles may lie from the true surface, in the mesh's own units.",
    default: 0.005,
    min: 1e-9,
    max: HUGE,
    slider: { min: 0.0005, max: 0.05, step: 0.0005 },
  },
  innerRadius: {
    label: 'Inner radius',
    help: 'Within this distance of the centre, measured in XZ, patches get the whole factor.',
    default: 0.5,
    ...lengthRange,
  },
  outerRadius: {
    label: 'Outer radius',
    help: 'The factor falls smoothly to 1 at this distance from the centre.',
    default: 2,
    ...lengthRange,
  },
  strength: {
    label: 'Smoothing',
    help: 'How far patches bend to follow their normals: 0 stays flat, 1 bends fully.',
    default: 0.75,
    min: 0,
    max: 1,
    slider: { min: 0, max: 1, step: 0.01 },
  },
  creaseAngle: {
    label: 'Crease angle',
    help: 'Subdivision keeps the edges sharp that fold by more than this.',
    default: Math.PI,
    min: 0,
    max: Math.PI,
    slider: { min: 0, max: Math.PI, step: Math.PI / 180 },
  },
  scale: {
    label: 'Height',
    help: 'How far a height of 1 lies above a height of 0.',
    default: 0.1,
    min: -HUGE,
    max: HUGE,
    slider: { min: 0, max: 0.5, step: 0.001 },
  },
  midLevel: {
    label: 'Mid level',
    help: 'The height that stays on the input surface. Lower heights sink in.',
    default: 0,
    min: -HUGE,
    max: HUGE,
    slider: { min: 0, max: 1, step: 0.01 },
  },
  tiling: {
    label: 'Tiling',
    help: 'How many times the map repeats.',
    default: 1,
    min: -HUGE,
    max: HUGE,
    slider: { min: 0.1, max: 16, step: 0.1 },
  },
  offset: {
    label: 'Offset',
    help: 'Slides the map, in its own widths.',
    default: 0,
    min: -HUGE,
    max: HUGE,
    slider: { min: 0, max: 1, step: 0.01 },
  },
  rotation: {
    label: 'Rotation',
    help: 'Turns the map.',
    default: 0,
    min: -HUGE,
    max: HUGE,
    slider: { min: -Math.PI, max: Math.PI, step: Math.PI / 180 },
  },
  length: {
    label: 'Poke length',
    help: "How far each triangle's centre is raised. Below 0, it sinks.",
    default: 0.1,
    min: -HUGE,
    max: HUGE,
    slider: { min: -0.2, max: 0.5, step: 0.001 },
  },
  maxFactor: {
    label: 'Greatest factor',
    help: "Every factor is clamped to this. Above the hardware's 64, large patches are split into pieces first.",
    default: MAX_FACTOR,
    ...factorRange,
  },
  detail: {
    label: 'Line detail',
    help: 'How many segments each line has.',
    default: 4,
    min: 0,
    max: MAX_FACTOR,
    slider: { min: 1, max: 16, step: 0.1 },
  },
  strandLength: {
    label: 'Strand length',
    help: 'At 0, lines lie across each patch. Otherwise they grow from it, as grass or hair.',
    default: 0,
    min: -HUGE,
    max: HUGE,
    slider: { min: 0, max: 0.5, step: 0.001 },
  },
  variation: {
    label: 'Variation',
    help: 'How much strands differ in length and lean.',
    default: 0.5,
    min: 0,
    max: 1,
    slider: { min: 0, max: 1, step: 0.01 },
  },
  maxTriangles: {
    label: 'Budget',
    help: 'The most triangles to generate. Past it, all factors are lowered together.',
    default: 4_000_000,
    min: 1,
    max: Infinity,
    slider: { min: 10_000, max: 8_000_000, step: 10_000 },
  },
} satisfies Record<string, NumberSpec>;

const choice = <Value extends string>(
  spec: Omit<ChoiceSpec<Value>, 'default'> & { default: NoInfer<Value> },
): ChoiceSpec<Value> => spec;

export const choiceSpecs = {
  partitioning: choice({
    label: 'Partitioning',
    help: 'How a factor becomes segments. Whole numbers pop as they change; fractional ones slide.',
    options: {
      integer: 'Integer',
      pow2: 'Power of two',
      fractional_odd: 'Fractional odd',
      fractional_even: 'Fractional even',
    },
    default: 'fractional_odd',
  }),
  method: choice({
    label: 'Smoothing method',
    help: 'Phong bends a patch as a quadratic; PN as a cubic, which can follow an S-curve. Catmull-Clark subdivides the mesh as a modelling program does.',
    options: { phong: 'Phong', pn: 'PN triangles', 'catmull-clark': 'Catmull-Clark' },
    default: 'phong',
  }),
  boundary: choice({
    label: 'Open corners',
    help: 'Whether subdivision rounds off the corners of an open mesh, or keeps them.',
    options: { smooth: 'Rounded', corners: 'Kept' },
    default: 'smooth',
  }),
  wrap: choice({
    label: 'Wrap',
    help: 'What the height map holds outside UV 0 to 1.',
    options: { repeat: 'Repeat', clamp: 'Clamp', mirror: 'Mirror' },
    default: 'repeat',
  }),
  normals: choice({
    label: 'Normals',
    help: 'Displaced normals follow the new surface. Base normals suit a normal map that was made from the same heights.',
    options: { displaced: 'Displaced', base: 'Base' },
    default: 'displaced',
  }),
  mapping: choice({
    label: 'Mapping',
    help: 'Triplanar needs no UVs: it projects the map along each axis and blends by the normal.',
    options: { uv: 'UV', triplanar: 'Triplanar' },
    default: 'uv',
  }),
  units: choice({
    label: 'Units',
    help: 'In object units the displacement stretches with the mesh. In world units it is the same however the mesh is scaled.',
    options: { object: 'Object', world: 'World' },
    default: 'object',
  }),
  vectors: choice({
    label: 'Vector displacement',
    help: 'Reads red, green and blue as a direction to move in, which allows overhangs.',
    options: { none: 'Off', tangent: 'Tangent space', object: 'Object space' },
    default: 'none',
  }),
  cull: choice({
    label: 'Culling',
    help: 'Patches outside the view can stay, be coarsened (they still cast shadows) or be dropped.',
    options: { none: 'None', coarsen: 'Coarsen', drop: 'Drop' },
    default: 'none',
  }),
};

export const switchSpecs = {
  restDensity: {
    label: 'Rest-pose density',
    help: 'Takes factors from the rest pose, so that the pattern does not crawl as the mesh moves.',
    default: false,
  },
  coarsenBack: {
    label: 'Coarsen the back',
    help: 'While culling is on, gives fewer triangles to patches that face away from the camera, behind the outline.',
    default: false,
  },
  prefilter: {
    label: 'Prefilter',
    help: 'Blurs the height map where vertices are far apart, so that the surface does not crawl as the camera moves.',
    default: false,
  },
  keepTracks: {
    label: 'Keep tracks',
    help: 'Keeps old tracks refined after the centre has moved on.',
    default: false,
  },
  ignoreLens: {
    label: 'Ignore lens',
    help: "Leaves the field of view out of the edge length, as Unity's formula does.",
    default: false,
  },
};
