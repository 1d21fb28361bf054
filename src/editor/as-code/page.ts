/** A program as one HTML file that runs from a disk, with no network. */
import { parseScript } from '../scripting/compile.ts';
import start from './page-start.inline.ts';
import type { Program } from './program.ts';
import { base64Of, gzipped } from './writer.ts';

/** Paths within the editor's site, in the order in which they load, and the code that needs each. */
const SCRIPTS: Record<string, RegExp> = {
  'page/babylon.js': /^/,
  'page/babylonjs.loaders.min.js':
    /ImportMesh|ImportAnim|AppendScene|LoadAssetContainer|LoadScene|SceneLoader|AssetsManager|FileLoader/,
  'page/babylon.gui.min.js': /\bGUI\b/,
  'page/babylonjs.materials.min.js':
    /\b(Cell|(PBR)?Custom|Fire|Fur|Gradient|Grid|Lava|Mix|Normal|ShadowOnly|Simple|Sky|Terrain|TriPlanar|Water)Material\b/,
  'page/HavokPhysics_umd.js': /Havok(Plugin|Physics)/,
  'page/earcut.min.js': /(Create|Extrude)Polygon|PolygonMeshBuilder|CreateText\b|\bearcut\b/,
  'page/babylon-tessellation.js': /^/,
};

/** These are for what the code, or a glTF that it loads, mentions. */
const FILES: Record<string, RegExp> = {
  'page/HavokPhysics.wasm': SCRIPTS['page/HavokPhysics_umd.js'],
  'vendor/draco_wasm_wrapper_gltf.js': /KHR_draco_mesh_compression/,
  'vendor/draco_decoder_gltf.wasm': /KHR_draco_mesh_compression/,
  'vendor/meshopt_decoder.js': /_meshopt_compression/,
};

const STYLE = `html, body, canvas { width: 100%; height: 100%; margin: 0; display: block; outline: 0; touch-action: none }
[role=alert]:not(:empty) { position: fixed; top: 0; margin: 0; padding: 1em; background: #fff; font-family: sans-serif }`;

const escaped = (text: string): string => text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);

async function fromSite(paths: Record<string, RegExp>, text: string): Promise<File[]> {
  const needed = Object.keys(paths).filter((path) => paths[path].test(text));
  return Promise.all(
    needed.map(async (path) => {
      const response = await fetch(path);
      if (!response.ok) throw new Error(`The editor’s ${path} could not be fetched (${response.status}).`);
      const type = path.endsWith('.js') ? 'text/javascript' : 'application/wasm';
      return new File([await response.blob()], path.split('/').at(-1)!, { type });
    }),
  );
}

/** In base 64, nothing in a file can end its element. */
async function packed(kind: 'script' | 'file', file: File): Promise<string> {
  const attributes = `data-kind="${kind}" data-name="${escaped(file.name)}" data-type="${escaped(file.type)}"`;
  return `<script type="application/gzip" ${attributes}>${await base64Of(await gzipped(file))}</script>\n`;
}

export async function pageOf({ code, files }: Program, title: string): Promise<Blob> {
  const withoutData = code.replace(/;base64,[\w+/=]*/g, '');
  const models = await Promise.all(
    files.filter(({ name }) => /\.gl(b|tf)$/i.test(name)).map((file) => file.text()),
  );
  const [scripts, decoders] = await Promise.all([
    fromSite(SCRIPTS, withoutData),
    fromSite(FILES, withoutData + models.join()),
  ]);
  const { isModule } = await parseScript(code);
  const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<canvas tabindex="0" aria-label="${escaped(title)}"></canvas>
<p role="alert"></p>
<!-- The program, which you can edit here. Each less-than sign and ampersand in it is escaped. -->
<textarea hidden autocomplete="off" data-type="${isModule ? 'module' : 'script'}">
${code.replace(/[&<]/g, escaped)}</textarea>
<!-- Babylon.js and its add-ons are under the Apache License 2.0, and Havok and babylon-tessellation under the MIT License. -->
`;
  const parts = await Promise.all([
    ...scripts.map((file) => packed('script', file)),
    ...[...decoders, ...files].map((file) => packed('file', file)),
  ]);
  return new Blob([head, ...parts, `<script>${start}</script>\n`], { type: 'text/html' });
}
