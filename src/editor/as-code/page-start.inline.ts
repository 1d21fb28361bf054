/** What a downloaded page runs. It unpacks the page's scripts and files, makes an engine, and calls `createScene`. */
import type * as Babylon from '@babylonjs/core';
import { provideHavok } from '../scripting/havok-global.ts';

type CreateScene = (engine: unknown, canvas: unknown) => Babylon.Scene | Promise<Babylon.Scene>;

const globals = globalThis as unknown as {
  BABYLON: typeof Babylon;
  HavokPhysics?: (options?: object) => Promise<unknown>;
  earcut?: { default: unknown };
};

function fail(reason: unknown): void {
  document.querySelector('[role=alert]')!.textContent =
    `The scene failed: ${(reason as Error)?.message ?? reason}`;
}

/** By their names. */
async function unpacked(kind: string): Promise<Map<string, Blob>> {
  const files = new Map<string, Blob>();
  for (const { dataset, textContent } of document.querySelectorAll<HTMLElement>(`[data-kind=${kind}]`)) {
    const { body } = await fetch(`data:application/gzip;base64,${textContent}`);
    const bytes = await new Response(body!.pipeThrough(new DecompressionStream('gzip'))).blob();
    files.set(dataset.name!, new Blob([bytes], { type: dataset.type }));
  }
  return files;
}

const run = (textContent: string, type = ''): void =>
  document.body.append(Object.assign(document.createElement('script'), { type, textContent }));

/** A page on a disk can fetch no file, so its own stand in for those beside it, and for Babylon's decoders. */
async function serveByName(files: Map<string, Blob>): Promise<void> {
  const urls = new Map<string, string>();
  for (const [name, file] of files) {
    // There, a worker cannot import a script from a blob.
    const script = file.type === 'text/javascript' && encodeURIComponent(await file.text());
    urls.set(name, script ? `data:text/javascript,${script}` : URL.createObjectURL(file));
  }
  const lastOf = (url: string): string | undefined => {
    const last = url.split('/').at(-1);
    return [...urls].find(([name]) => [name, encodeURI(name), encodeURIComponent(name)].includes(last!))?.[1];
  };
  const urlOf = (url: string): string => (URL.canParse(url) ? url : (lastOf(url) ?? url));
  const { fetch, BABYLON, HavokPhysics } = globalThis as typeof globalThis & typeof globals;
  globalThis.fetch = (source, options) => fetch(typeof source === 'string' ? urlOf(source) : source, options);
  BABYLON.Tools.PreprocessUrl = urlOf;
  BABYLON.Tools.ScriptPreprocessUrl = (url) => lastOf(url) ?? url;
  if (HavokPhysics) globals.HavokPhysics = (options) => HavokPhysics({ ...options, locateFile: lastOf });
}

async function start(): Promise<void> {
  for (const script of (await unpacked('script')).values()) run(await script.text());
  await serveByName(await unpacked('file'));
  const { BABYLON, HavokPhysics, earcut } = globals;
  const { value: code, dataset } = document.querySelector('textarea')!;
  const canvas = document.querySelector('canvas')!;
  const hasWebGpu = await BABYLON.WebGPUEngine.IsSupportedAsync;
  const engine = hasWebGpu
    ? await BABYLON.WebGPUEngine.CreateAsync(canvas, { antialias: true })
    : new BABYLON.Engine(canvas, true);
  await provideHavok(code, HavokPhysics);
  Object.assign(globalThis, { canvas, engine, earcut: earcut?.default });

  const createScene = await new Promise<CreateScene>((onProgram) => {
    Object.assign(globalThis, { onProgram });
    const text = `${code}\n;onProgram(createScene);`;
    if (dataset.type === 'module') run(text, 'module');
    else run(`(async () => {${text}})();`);
  });
  const scene = await createScene(engine, canvas);
  Object.assign(globalThis, { scene });
  engine.runRenderLoop(
    () => (scene.activeCamera ?? scene.activeCameras?.length ?? scene.frameGraph) && scene.render(),
  );
  addEventListener('resize', () => engine.resize());
  canvas.focus();
}

addEventListener('error', ({ error, message }) => fail(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => fail(reason));
void start();

/** To an importer, this module is the text of its own bundle: see scripts/inline-script.cjs. */
export default '' as string;
