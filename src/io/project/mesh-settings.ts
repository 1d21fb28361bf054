/** Turns the document into the library's settings for one mesh in one mode. */
import type { ParallaxMethod } from '../../core/settings/parallax.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { MAX_FACTOR } from '../../core/settings/specs.ts';
import type { Displacement, HookProgram, Settings, Smoothing } from '../../core/types.ts';
import type { TileGrid } from '../../io/images/tiles.ts';
import type { MaskGroup } from '../../model/mask/marks.ts';
import { underMask } from '../../model/mask/mask-model.ts';
import { withProportions, type PictureFit } from '../../model/proportions.ts';
import type { DisplacementOptions, EditorDocument } from './document.ts';
import { modes, type DensityName, type ModeName } from './modes.ts';
import { withSculpted, type Sculpted } from './sculpt.ts';

/** On a rough surface, edges of this many pixels look about as good as an error of one. */
export const EDGE_PER_ERROR = 2;

/** The panel has these displacement fields as choices of files and of mapping, rather than as the library's values. */
export const MAP_KEYS = ['map', 'mask', 'mapping', 'vectors', 'flatBelow', 'layers'];

/** Any of the library's settings, and any of a displacement's fields. */
export interface ScriptSettings extends Partial<Omit<Settings, 'displacement'>> {
  displacement?: Partial<Displacement>;
}

/** What displaces one mesh. */
export interface MeshInputs extends Pick<Displacement, 'mask' | 'vectors' | 'flatBelow'> {
  map?: Displacement['map'];
  /** The UDIM tiles that the map holds side by side. */
  grid?: TileGrid;
  /** Where its materials differ in their maps, those of each sub-mesh. */
  groups?: Pick<MeshInputs, 'map' | 'mask' | 'grid' | 'vectors'>[];
  /** Makes the mapping triplanar: the world length that the map covers at a tiling of 1. */
  triplanarTile?: number;
  /** Present where projected pictures keep their proportions. */
  fit?: Omit<PictureFit, 'aspect'>;
  /** Its material cannot take the normal map of its heights, so its own normals must show them. */
  lacksNormalMap?: boolean;
  /** The world length of one object unit. */
  unit: number;
  /** Its share of the document's triangle budget, by default all. */
  share?: number;
  /** What the script sets for it, in place of the panel. The object is the script's, and may change. */
  scripted?: ScriptSettings;
  /** Those are only its first values, as a `createScene` script's are: where the panel has changed one, the panel's holds. */
  isOverridable?: boolean;
  /** Where the script has given its displacement to `setParallax`, and not to the mesh's settings. */
  parallax?: { method: ParallaxMethod; layers?: number };
  sculpted?: Sculpted;
  /** Where the mask has divided its sub-meshes. `groups` are then those that it had before. */
  maskGroups?: MaskGroup[];
}

/** Which of the document's densities a mode uses. */
export function densityOf({ poke }: EditorDocument, name: ModeName): DensityName {
  return modes[name].pokes && poke.target === 'input' ? 'none' : modes[name].density;
}

/** Until the user chooses, adaptive density prefilters: it would cut a sharp cliff far finer than a pixel. */
export const displacementOptionsFor = ({ relief }: EditorDocument, name: ModeName): DisplacementOptions =>
  modes[name].density === 'adaptive' ? { ...relief, prefilter: relief.prefilter ?? true } : relief;

/** Adaptive density bisects only above the hardware's limit, and needs several times the triangles otherwise. */
const ADAPTIVE_MAX_FACTOR = 256;

export function maxFactorFor({ maxFactor, adaptiveMaxFactor }: EditorDocument, name: ModeName): number {
  const hasOwn = modes[name].density === 'adaptive' && maxFactor === MAX_FACTOR;
  return hasOwn ? (adaptiveMaxFactor ?? ADAPTIVE_MAX_FACTOR) : maxFactor;
}

/** The change that gives the document's mode this greatest factor. */
export function maxFactorChange(
  { mode, maxFactor }: EditorDocument,
  factor: number,
): Partial<EditorDocument> {
  if (modes[mode].density !== 'adaptive') return { maxFactor: factor };
  return { adaptiveMaxFactor: factor, maxFactor: maxFactor === MAX_FACTOR ? maxFactor : factor };
}

export const smoothingFor = (document: EditorDocument, method: Smoothing['method']): Smoothing =>
  method === 'catmull-clark'
    ? { method, ...document.subdivision }
    : { method, strength: document.smoothingStrength };

/** The change after which `smoothingFor` gives this. */
export function smoothingChange({ method, ...options }: Smoothing): Partial<EditorDocument> {
  return method === 'catmull-clark' ? { subdivision: options } : { smoothingStrength: options.strength };
}

/** Tiles lie where their numbers say, whatever the panel's tiling. */
export function onGrid(options: DisplacementOptions, grid: TileGrid | undefined): DisplacementOptions {
  if (!grid) return options;
  const { left, top, columns, rows } = grid;
  return {
    ...options,
    tiling: [1 / columns, 1 / rows],
    offset: [-left / columns, top / rows],
    rotation: 0,
    wrap: 'clamp',
  };
}

/** The options with which a picture keeps its proportions, where `fit` asks for that. A grid of tiles is left alone. */
export function fitted(
  options: DisplacementOptions,
  { fit, grid }: Pick<MeshInputs, 'fit' | 'grid'>,
  picture?: MeshInputs['map'] | { width: number; height: number },
): DisplacementOptions {
  if (!fit || grid || !picture || !('width' in picture)) return options;
  return withProportions(options, { ...fit, aspect: picture.width / picture.height });
}

export function displacementFor(given: DisplacementOptions, part: MeshInputs): Displacement | undefined {
  const options = fitted(part.triplanarTile ? given : onGrid(given, part.grid), part, part.map);
  const { map, mask, vectors = 'none', flatBelow, triplanarTile } = part;
  if (!map) return undefined;
  const unit = options.units === 'world' ? 1 : part.unit;
  const [u, v] = options.tiling ?? [1, 1];
  const tilesPerUnit = triplanarTile ? unit / triplanarTile : 1;
  return {
    ...options,
    mask,
    vectors,
    flatBelow,
    scale: options.scale / unit,
    mapping: triplanarTile ? 'triplanar' : 'uv',
    tiling: [u * tilesPerUnit, v * tilesPerUnit],
    // No normal map can be derived from vectors.
    normals: vectors === 'none' ? options.normals : 'displaced',
    ...part.scripted?.displacement,
    ...(part.lacksNormalMap && { normals: 'displaced' }),
    map,
  };
}

/** The settings that say how patches are cut and bent. */
function shapeFor(document: EditorDocument, name: ModeName, part: MeshInputs): Settings {
  const { smoothing, pokes } = modes[name];
  // Isolines are kept in every mode.
  const isolines = part.scripted?.isolines;
  const { density, ...densityOptions } = document.densities[densityOf(document, name)];
  // Adaptive density measures the surface's error, which says nothing of how many strands there should be.
  const needsStrandDensity = density.mode === 'adaptive' && isolines?.length;
  return {
    restDensity: undefined,
    coarsenBack: undefined,
    density: needsStrandDensity ? { mode: 'edge', pixels: EDGE_PER_ERROR * density.errorPixels } : density,
    ...densityOptions,
    smoothing: smoothing && smoothingFor(document, smoothing),
    isolines,
    maxFactor: maxFactorFor(document, name),
    poke: pokes && !isolines ? { length: document.poke.length / part.unit } : undefined,
    maxTriangles: Math.floor(document.maxTriangles * (part.share ?? 1) + 1e-6),
  };
}

/** A script's displacement, with those of the panel's values that are no longer as the script gave them. */
function overridden<Own extends Partial<Displacement>>(
  own: Own,
  { relief, fromScript }: EditorDocument,
): Own {
  const given = fromScript?.values.relief;
  const keys = Object.keys({ ...given, ...relief }) as (keyof DisplacementOptions)[];
  const changed = keys.filter((key) => !sameSettings(relief[key], given?.[key]));
  // Meshes of different heights keep their proportions.
  const scale =
    given?.scale && own.scale !== given.scale ? own.scale! * (relief.scale / given.scale) : relief.scale;
  return {
    ...own,
    ...Object.fromEntries(changed.map((key) => [key, key === 'scale' ? scale : relief[key]])),
  };
}

/** The part with as many of its script's settings as hold in this mode. */
export function scriptedIn<Part extends MeshInputs>(
  document: EditorDocument,
  name: ModeName,
  part: Part,
  program?: HookProgram,
): Part {
  const { displacement, groups, hooks, stamp, isolines, ...own } = part.scripted ?? {};
  // The script's settings hold only in the main mode, so that other modes can be compared with it.
  if (!part.isOverridable)
    return name === document.mode ? part : { ...part, scripted: { displacement, isolines } };

  const scripted: ScriptSettings = {
    isolines,
    displacement: displacement && overridden(displacement, document),
  };
  // The panel's defaults must not fill in what the script has left out.
  if (scripted.displacement && document.fromScript?.values.relief) {
    const { prefilter } = displacementOptionsFor(document, name);
    const omitted = Object.keys(document.relief).map((key) => [key, undefined]);
    scripted.displacement = { ...Object.fromEntries(omitted), ...scripted.displacement };
    if (document.relief.prefilter === undefined) scripted.displacement!.prefilter ??= prefilter;
  }
  if (modes[name].displaces && !modes[name].parallax) {
    const chosen = program ?? hooks?.program;
    const parameters = { ...hooks?.parameters, ...document.parameters };
    const textures = Object.entries(hooks?.textures ?? {}).filter(([key]) => chosen!.textures.includes(key));
    scripted.hooks = chosen && {
      program: chosen,
      parameters: parametersFor({ parameters }, chosen),
      textures: Object.fromEntries(textures),
    };
    scripted.stamp = stamp;
    if (groups && !part.groups)
      scripted.groups = groups.map((group) =>
        group?.displacement ? { displacement: overridden(group.displacement, document) } : group,
      );
  }
  const values = document.fromScript?.values;
  if (name === values?.mode) {
    const given = { ...document, ...values, densities: { ...document.densities, ...values.densities } };
    const [now, then] = [shapeFor(document, name, part), shapeFor(given, name, part)];
    for (const key of Object.keys(now) as (keyof typeof own)[]) {
      // What the panel has no value of the script's for is the panel's, unless this mesh sets it.
      const isGiven =
        key === 'maxTriangles' ? values.maxTriangles !== undefined : key !== ('isolines' as string);
      if (isGiven && sameSettings(now[key], then[key])) Reflect.set(scripted, key, own[key]);
    }
  }
  return { ...part, scripted };
}

/** Every key is present, so that `update()` also removes what the previous mode had. */
export function settingsFor(
  document: EditorDocument,
  name: ModeName,
  given: MeshInputs,
  program?: HookProgram,
): Settings {
  const part = scriptedIn(document, name, given, program);
  const movesVertices = modes[name].displaces && !modes[name].parallax;
  const relief = displacementOptionsFor(document, name);
  const settings: Settings = {
    ...shapeFor(document, name, part),
    hooks: program && movesVertices ? { program, parameters: parametersFor(document, program) } : undefined,
    ...(part.isOverridable && { stamp: undefined }),
    groups: movesVertices
      ? part.groups?.map((group) => ({ displacement: displacementFor(relief, { ...part, ...group }) }))
      : undefined,
    ...part.scripted,
    displacement: movesVertices ? displacementFor(relief, part) : undefined,
  };
  return underMask(
    movesVertices ? withSculpted(settings, part.sculpted, part.unit) : settings,
    part.maskGroups,
  );
}

/** A value for each of the program's parameters, and for no other. */
export function parametersFor(
  { parameters }: Pick<EditorDocument, 'parameters'>,
  program: HookProgram,
): Record<string, number> {
  return Object.fromEntries(
    program.parameters.map(({ name, default: value }) => [
      name,
      Object.hasOwn(parameters, name) ? parameters[name] : value,
    ]),
  );
}
