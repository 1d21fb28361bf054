/** Turns the document into the library's settings for one mesh in one mode. */
import type { HookProgram, ParallaxSettings, SourceOptions } from '../../babylon/index.ts';
import { beyondParallax } from '../../babylon/parallax/settings.ts';
import type { Displacement, Settings } from '../../core/types.ts';
import type { TileGrid } from '../../io/images/tiles.ts';
import type { DisplacementOptions, EditorDocument } from './document.ts';
import { modes, type DensityName, type ModeName } from './modes.ts';
import { withSculpted, type Sculpted } from './sculpt.ts';

/** On a rough surface, edges of this many pixels look about as good as an error of one. */
export const EDGE_PER_ERROR = 2;

/** Any of the library's settings, and any of a displacement's fields. */
export interface ScriptSettings extends Partial<Omit<Settings, 'displacement'>> {
  displacement?: Partial<Displacement>;
}

/** What displaces one mesh. */
export interface MeshInputs extends Pick<Displacement, 'mask' | 'vectors' | 'flatBelow'>, SourceOptions {
  map?: Displacement['map'];
  /** The UDIM tiles that the map holds side by side. */
  grid?: TileGrid;
  /** Where its materials differ in their maps, those of each sub-mesh. */
  groups?: Pick<MeshInputs, 'map' | 'mask' | 'grid' | 'vectors'>[];
  /** Makes the mapping triplanar: the world length that the map covers at a tiling of 1. */
  triplanarTile?: number;
  /** The world length of one object unit. */
  unit: number;
  /** Its share of the document's triangle budget, by default all. */
  share?: number;
  /** What the script sets for it, in place of the panel. The object is the script's, and may change. */
  scripted?: ScriptSettings;
  sculpted?: Sculpted;
}

/** Which of the document's densities a mode uses. */
export function densityOf({ poke }: EditorDocument, name: ModeName): DensityName {
  return modes[name].pokes && poke.target === 'input' ? 'none' : modes[name].density;
}

/** Until the user chooses, adaptive density prefilters: it would cut a sharp cliff far finer than a pixel. */
export const displacementOptionsFor = ({ relief }: EditorDocument, name: ModeName): DisplacementOptions =>
  modes[name].density === 'adaptive' ? { ...relief, prefilter: relief.prefilter ?? true } : relief;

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

function displacementFor(given: DisplacementOptions, part: MeshInputs): Displacement | undefined {
  const options = part.triplanarTile ? given : onGrid(given, part.grid);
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
    map,
  };
}

/** The setting that keeps parallax off a mesh, which is then drawn with its normal map only. */
export function parallaxObstacle(document: EditorDocument, part: MeshInputs): string | undefined {
  const displacement = displacementFor(document.relief, part);
  return part.groups ? 'groups' : displacement && beyondParallax(displacement);
}

/** Every key is present, so that `update()` also removes what the previous mode had. */
export function settingsFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshInputs,
  program?: HookProgram,
): Settings {
  const { smoothing, displaces, parallax, pokes } = modes[name];
  const movesVertices = displaces && !parallax;
  const relief = displacementOptionsFor(document, name);
  // Isolines are kept in every mode.
  const isolines = part.scripted?.isolines;
  const { density, ...densityOptions } = document.densities[densityOf(document, name)];
  // Adaptive density measures the surface's error, which says nothing of how many strands there should be.
  const needsStrandDensity = density.mode === 'adaptive' && isolines?.length;
  const settings: Settings = {
    restDensity: undefined,
    density: needsStrandDensity ? { mode: 'edge', pixels: EDGE_PER_ERROR * density.errorPixels } : density,
    ...densityOptions,
    smoothing: smoothing && { method: smoothing, strength: document.smoothingStrength },
    isolines,
    maxFactor: document.maxFactor,
    poke: pokes && !isolines ? { length: document.poke.length / part.unit } : undefined,
    hooks: program && movesVertices ? { program, parameters: parametersFor(document, program) } : undefined,
    maxTriangles: Math.floor(document.maxTriangles * (part.share ?? 1) + 1e-6),
    groups: movesVertices
      ? part.groups?.map((group) => ({ displacement: displacementFor(relief, { ...part, ...group }) }))
      : undefined,
    // The script's settings hold only in the main mode, so that other modes can be compared with it.
    ...(name === document.mode && part.scripted),
    displacement: movesVertices ? displacementFor(relief, part) : undefined,
  };
  return movesVertices ? withSculpted(settings, part.sculpted, part.unit) : settings;
}

/** A value for each of the program's parameters, and for no other. */
export function parametersFor({ parameters }: EditorDocument, program: HookProgram): Record<string, number> {
  return Object.fromEntries(
    program.parameters.map(({ name, default: value }) => [
      name,
      Object.hasOwn(parameters, name) ? parameters[name] : value,
    ]),
  );
}

export function parallaxFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshInputs,
): ParallaxSettings | undefined {
  const method = modes[name].parallax;
  const displacement = displacementFor(document.relief, part);
  if (!method || !displacement || part.scripted?.isolines || parallaxObstacle(document, part))
    return undefined;
  return { method, layers: document.parallaxLayers, displacement };
}
