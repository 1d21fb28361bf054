/** Writes what settings hold beside numbers and words: maps, arrays and hook programs. */
import { loadHeightField, type HeightMap, type HookProgram } from '../../babylon/index.ts';
import type { HeightFieldOptions } from '../../io/heightfield/load-height-field.ts';
import { imagesIn, type MapChoices } from '../../io/project/map-choices.ts';
import type { MapFiles } from '../scene/maps/map-files.ts';
import { Expression, literal, objectText, template } from './literal.ts';
import { isPlain } from './settings.ts';
import type { Writer } from './writer.ts';

/** The editor rounds a height once, and the code that inverts it rounds it twice. */
const ROUNDING = 2 ** -22;

/** A larger height map is loaded by its name, and is not written into the code. */
const MOST_EMBEDDED_BYTES = 2 ** 18;

/** One way in which a map may have been made. */
export interface Recipe {
  file: File;
  options: HeightFieldOptions;
  invert?: boolean;
  /** The editor leaves its maps off a script that loads the heights by their name. Others go into the code. */
  isHeights?: boolean;
}

export function recipesFor(maps: MapChoices, images: MapFiles): Recipe[] {
  const { channel, normalise, invert, vectors, sculpt } = maps;
  const levels = { ...(channel !== 'red' && { channel }), ...(normalise && { normalize: true }) };
  const heights = vectors === 'none' ? { options: levels, invert } : { options: { vectors: true } };
  const others = [
    ...imagesIn(maps, 'mask').map((name) => images.get(name).file),
    ...Object.values(sculpt?.files ?? {}).map((name) => images.sculpts.get(name)!),
  ];
  return [
    ...imagesIn(maps, 'height').map((name) => ({ file: images.get(name).file, ...heights, isHeights: true })),
    ...others.map((file) => ({ file, options: {} })),
  ].map((recipe) => ({ ...recipe, options: { ...recipe.options, flipY: false } }) as Recipe);
}

export class Values {
  private readonly loaded = new Map<Recipe, Promise<HeightMap | undefined>>();

  constructor(
    private readonly writer: Writer,
    private readonly recipes: Recipe[],
  ) {}

  /** The value with an `Expression` for each such thing. `known` has those that the program can reach already. */
  async written<Value>(value: Value, known = new Map<unknown, Expression>(), key = ''): Promise<Value> {
    if (isPlain(value)) return value;
    const expression = known.get(value) ?? (await this.expressionFor(value as object, key));
    if (expression) return expression as Value;
    const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
    for (const [name, field] of Object.entries(value as object))
      copy[name] = await this.written(field, known, name);
    return copy as Value;
  }

  private expressionFor(value: object, key: string): Promise<Expression> | undefined {
    const { writer } = this;
    if (value instanceof Float32Array || value instanceof Uint32Array) return writer.numbers(key, value);
    if ('data' in value && value.data instanceof Float32Array)
      return writer.variable(value, key === 'mask' ? 'mask' : 'heights', (name) =>
        this.declare(name, value as HeightMap),
      );
    if (key !== 'program') return undefined;
    const { source } = value as HookProgram;
    return writer.variable(source, 'program', (name) => [
      `const ${name} = await BabylonTessellation.compileHooks(scene, ${literal(template(source))});`,
    ]);
  }

  /** A map is loaded from its file if that gives the same numbers. Others, such as joined tiles, are written out. */
  private async declare(name: string, map: HeightMap): Promise<string[]> {
    for (const recipe of this.recipes) {
      const { file, isHeights } = recipe;
      // A data URL has no name, and a file without a header is known by nothing else.
      const needsName = /\.(hgt|r16|raw|tga)$/i.test(file.name);
      if ((needsName && !isHeights) || !(await this.gives(recipe, map))) continue;
      const isOnly = this.recipes.every((other) => other.file === file || other.file.name !== file.name);
      const isByName = isHeights && (needsName || (isOnly && file.size > MOST_EMBEDDED_BYTES));
      if (isByName) this.writer.neededFiles.add(file);
      const url = isByName ? literal(file.name) : await this.writer.urlOf(file.name, file);
      return [
        `const ${name} = await BabylonTessellation.loadHeightField(${url}, ${literal(recipe.options)});`,
        ...(recipe.invert
          ? ['// Invert.', `${name}.data.set(${name}.data.map((height) => 1 - height));`]
          : []),
      ];
    }
    const data = await this.writer.numbers(name, map.data);
    return [`const ${name} = ${objectText({ width: map.width, height: map.height, data })};`];
  }

  private async gives(recipe: Recipe, { width, data }: HeightMap): Promise<boolean> {
    if (!this.loaded.has(recipe))
      this.loaded.set(
        recipe,
        loadHeightField(recipe.file, recipe.options).catch(() => undefined),
      );
    const field = await this.loaded.get(recipe);
    const isSame = (value: number, i: number): boolean =>
      Math.abs((recipe.invert ? 1 - value : value) - data[i]) <= ROUNDING * Math.max(Math.abs(value), 1);
    return field?.width === width && field.data.length === data.length && field.data.every(isSame);
  }
}
