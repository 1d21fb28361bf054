/** The globals that a script sees, and the modules that it can import. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import {
  RegisterMaterialPlugin,
  UnregisterMaterialPlugin,
} from '@babylonjs/core/Materials/materialPluginManager.js';
import type { Resolve, Script } from './compile.ts';
import { provideHavok } from './havok-global.ts';
import type { ScriptResources } from './script-resources.ts';

const BABYLON_PACKAGE =
  /^(?:@babylonjs\/|babylonjs(?:$|-))(core|gui|loaders|materials|serializers|$)(?:$|\/)/;

let havok: Promise<unknown> | undefined;

/** One instance serves every run, since each has a heap that is never given back. */
const HavokPhysics = (): Promise<unknown> =>
  (havok ??= import('@babylonjs/havok').then((module) => module.default()));

/** The examples make do with a small part of Babylon, as do most scripts for the editor's own scene. */
async function babylonFor({ body, imports, entry }: Script, isBuiltIn: boolean): Promise<{ GUI?: object }> {
  const used = [
    ...(body.match(/(?<=\bBABYLON\.)\w+/g) ?? []),
    ...imports
      .filter(({ source }) => BABYLON_PACKAGE.test(String(source.value)))
      .flatMap(({ specifiers }) =>
        specifiers.map((one) => ('imported' in one ? Reflect.get(one.imported, 'name') : '*')),
      ),
  ];
  if (isBuiltIn || !entry) {
    const common: object = {
      ...(await import('./babylon.ts')),
      ...(used.includes('HavokPlugin') && (await import('./physics.ts'))),
    };
    if (isBuiltIn || used.every((name) => name in common)) return common;
  }
  return { ...(await import('./all-babylon.ts')).BABYLON };
}

/** Babylon keeps a registered plugin until its last engine ends, and would put it on every later run's materials. */
function pluginRegistryOf(resources: ScriptResources): object {
  const keyOf = (name: string): string => `${resources.script.file} ${name}`;
  const unregister = (name: string): boolean => UnregisterMaterialPlugin(keyOf(name));
  const register: typeof RegisterMaterialPlugin = (name, factory) => {
    RegisterMaterialPlugin(keyOf(name), (material) =>
      resources.scenes.includes(material.getScene()) ? factory(material) : null,
    );
    resources.onDispose(() => unregister(name));
  };
  return { RegisterMaterialPlugin: register, UnregisterMaterialPlugin: unregister };
}

export async function environmentFor(
  script: Script,
  {
    engine,
    library,
    playground,
    isBuiltIn,
    resources,
  }: {
    engine: AbstractEngine;
    library: object;
    playground?: object;
    isBuiltIn: boolean;
    resources: ScriptResources;
  },
): Promise<{ resolve: Resolve; globals: Record<string, unknown> }> {
  const BABYLON = { ...(await babylonFor(script, isBuiltIn)), ...pluginRegistryOf(resources) };
  await provideHavok(script.body, HavokPhysics);
  // As in the Playground, Babylon finds it among the page's globals.
  if (/Polygon|CreateText\b|earcut/.test(script.body))
    Object.assign(globalThis, { earcut: (await import('earcut')).default });

  const modules = new Map([
    ['babylon-tessellation', library],
    ['@babylonjs/havok', { default: HavokPhysics }],
    ['playground', playground],
  ]);
  return {
    async resolve(specifier) {
      const name = BABYLON_PACKAGE.exec(specifier)?.[1];
      return name === undefined ? modules.get(specifier) : name === 'gui' ? BABYLON.GUI : BABYLON;
    },
    globals: {
      BABYLON,
      BabylonTessellation: library,
      engine,
      canvas: engine.getRenderingCanvas(),
      HavokPhysics,
    },
  };
}
