/** Writes the current settings as code for another application. */
import type { SourceOptions } from '../../babylon/index.ts';
import type { HookProgram } from '../../babylon/index.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { isFollowed } from '../../babylon/textures/is-followed.ts';
import { channelsOf, withMaps } from '../../core/settings/maps.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { subdivides } from '../../core/subdivision/scheme.ts';
import type { Settings } from '../../core/types.ts';
import { settingsFor, type MeshInputs } from '../../io/project/mesh-settings.ts';
import { parallaxFor } from '../state/parallax.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { modes } from '../../io/project/modes.ts';
import { copied } from '../state/scripted-settings.ts';
import { withParameters } from '../state/code.ts';

/** The variables that stand for what is too large to write out. */
const inputs: Record<string, [variable: string, meaning: string]> = {
  'displacement.map': ['heightMap', 'a URL, a texture, or { width, height, data } with data a Float32Array'],
  'displacement.mask': ['mask', 'such a map, from 0 to 1'],
  'displacement.layers[].map': ['layerMap', 'such a map for each layer, such as what you have sculpted'],
  'displacement.layers[].mask': ['layerMask', 'such a map for each layer, from 0 to 1'],
  'stamp.map': ['stampMap', 'an RGBA map or a GPUTexture'],
  'density.factors': ['factors', 'a Float32Array, with four for each triangle and six for each quad'],
};
const LINE_LENGTH = 76;
/** They stand for textures, which only a scene can resolve. */
const blanks = {
  1: { width: 1, height: 1, data: new Float32Array(1) },
  4: { width: 1, height: 1, data: new Float32Array(4) },
};

/** Drops each field whose absence changes nothing. */
function withoutDefaults(given: Settings): Settings {
  const settings = copied(given);
  // Any mesh with this many factors will do: a quad has six, and a triangle four.
  const factors = 'factors' in given.density ? given.density.factors.length : 4;
  const quadCount = (factors % 4) / 2;
  const counts = { patchCount: (factors + 2 * quadCount) / 4, quadCount };
  const resolved = (own: Settings): unknown =>
    resolveSettings(
      withMaps(own, (map, field, owner) => (isFollowed(map, field) ? blanks[channelsOf(field, owner)] : map)),
      counts,
    );
  const wanted = resolved(given);
  const isSame = (): boolean => {
    try {
      return sameSettings(resolved(settings), wanted);
    } catch {
      return false;
    }
  };
  for (const group of [settings, settings.displacement ?? {}] as Record<string, unknown>[]) {
    for (const [key, value] of Object.entries(group)) {
      // Its default depends on the mesh and the map.
      if (key === 'wrap') continue;
      group[key] = undefined;
      if (!isSame()) group[key] = value;
    }
  }
  return settings;
}

/** Settings can come from a link, and their text must not become code. */
const quoted = (text: string): string => (/^\w*$/.test(text) ? `'${text}'` : JSON.stringify(text));

function literal(value: unknown, used: Set<string>, path = '', indent = ''): string {
  // Groups and layers have maps too, each of which gets a variable of its own.
  const nested = /\[\]\.(?:displacement\.)?(map|mask)$/.exec(path)?.[1];
  if (nested) {
    const count = [...used].filter((other) => other.startsWith(nested)).length;
    used.add(`${nested}${count + 1}`);
    return `${nested}${count + 1}`;
  }
  if (Object.hasOwn(inputs, path)) {
    used.add(path);
    return inputs[path][0];
  }
  if (path === 'hooks.program') return 'await compileHooks(scene, wgsl)';
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, used, `${path}[]`)).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const fields = Object.entries(value).flatMap(([key, field]) =>
    field === undefined
      ? []
      : `${/^[a-z]+$/i.test(key) ? key : quoted(key)}: ${literal(field, used, path ? `${path}.${key}` : key, `${indent}  `)}`,
  );
  const line = `{ ${fields.join(', ')} }`;
  if (path && path.length + line.length < LINE_LENGTH) return line;
  return `{\n${fields.map((field) => `${indent}  ${field},\n`).join('')}${indent}}`;
}

/** The third argument of `create`, with its comma, or nothing. */
function optionsText({ smoothing }: Settings, { quads, faceSizes, creases }: SourceOptions): string {
  if (!subdivides(smoothing)) return quads ? ', { quads: true }' : '';
  const list = (values: ArrayLike<number>): string =>
    `[${Array.from(values, (value) => Number(Number(value).toPrecision(value % 1 ? 6 : 16))).join(', ')}]`;
  const sizes = faceSizes && Array.from(faceSizes);
  const isUniform = sizes?.every((size) => size === sizes[0]);
  const lines = [
    sizes
      ? `faceSizes: ${isUniform ? `new Array(${sizes.length}).fill(${Number(sizes[0])})` : list(sizes)}`
      : quads && 'quads: true',
    creases?.sharpness.length &&
      `creases: {\n    edges: new Uint32Array(${list(creases.edges)}),\n    sharpness: new Float32Array(${list(creases.sharpness)}),\n  }`,
  ].filter(Boolean);
  return lines.length > 0 ? `, {\n${lines.map((line) => `  ${line},\n`).join('')}}` : '';
}

export function asCode(
  document: EditorDocument,
  part: MeshInputs & SourceOptions,
  program?: HookProgram,
): string {
  const { hooks, ...settings } = withoutDefaults(
    settingsFor(document, document.mode, { ...part, share: 1 }, program),
  );
  const parallax = parallaxFor(document, document.mode, part);
  if (modes[document.mode].density === 'none' && !parallax && !settings.displacement && !hooks)
    return '// This mode needs no library: it is your mesh, with a normal map as its material’s bumpTexture.\n';

  const used = new Set<string>();
  const call = parallax
    ? `setParallax(mesh, ${literal({ ...parallax, displacement: withoutDefaults({ ...settings, displacement: { ...parallax.displacement, normals: undefined } }).displacement }, used)});`
    : `const surface = await TessellatedMesh.create(mesh, ${literal({ ...settings, hooks: hooks && { program: hooks.program } }, used)}${optionsText(settings, part)});`;
  const wgsl =
    hooks && withParameters(hooks.program.source, hooks.parameters ?? {}).replace(/[\\`]|\$(?=\{)/g, '\\$&');
  const names = parallax ? 'setParallax' : hooks ? 'compileHooks, TessellatedMesh' : 'TessellatedMesh';
  return [
    `import { ${names} } from 'babylon-tessellation';\n`,
    ...(wgsl ? [`const wgsl = \`\n${wgsl}\`;\n`] : []),
    '// mesh is your own Mesh.',
    ...(subdivides(settings.smoothing) && (part.faceSizes || part.creases)
      ? ['// faceSizes and creases count its triangles and vertices in the order that the editor has them.']
      : []),
    ...[...used].map(
      (path) => `// ${(inputs[path] ?? [path, 'the map of a group or a layer']).join(' is ')}.`,
    ),
    ...(settings.displacement?.normals === 'base'
      ? ["// normals: 'base' suits a material whose normal map holds the same relief."]
      : []),
    `${call}\n`,
  ].join('\n');
}
