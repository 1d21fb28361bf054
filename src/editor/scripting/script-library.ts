import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import * as library from '../../babylon/index.ts';
import {
  TessellatedMesh,
  Trail,
  type MeshSettings,
  type Settings,
  type SourceOptions,
} from '../../babylon/index.ts';
import { tessellationOf } from '../../babylon/mesh/lookup.ts';
import { HeldFiles } from '../../babylon/mesh/map-urls.ts';
import { tessellatableUnder } from '../../babylon/mesh/source-data.ts';
import { checkObject } from '../../core/checks.ts';
import { lacksSubdivision, loadSubdivision } from '../../core/load-subdivision.ts';
import { optionsOf } from '../cage/creases.ts';
import type { Part } from '../scene/content.ts';
import type { ScriptResources } from './script-resources.ts';
import type { ScriptSettings } from '../../io/project/mesh-settings.ts';
import { withMaps } from '../../core/settings/maps.ts';
import type { ProjectFiles } from './project-files.ts';
import { copied } from '../state/scripted-settings.ts';

interface Host {
  /** The opened model's. */
  parts: Part[];
  /** A `createScene` script's settings are used as it gives them, and the panel may change them afterwards. */
  ownsScene: boolean;
  resources: ScriptResources;
  files: ProjectFiles;
  settingsFor(part: Part): Settings;
  /** Gives an error the script's line. */
  locate(error: unknown, call: Error): Error;
  /** Called when the script has changed a setting of a mesh. */
  onUpdate(): void;
  /** Called for each mesh that is tessellated after the script has ended. */
  onLateMesh(part: Part, surface: TessellatedMesh): void;
}

/** The class, with some of its static methods replaced. */
const withStatics = <Class extends object>(target: Class, statics: Partial<Class>): Class =>
  new Proxy(target, { get: (_, key) => Reflect.get(Object.hasOwn(statics, key) ? statics : target, key) });

/** The library as a script gets it: the real one, but noting the meshes that it makes and the settings that it sets. */
export class ScriptLibrary {
  readonly made: { part: Part; surface: TessellatedMesh }[] = [];
  readonly module: typeof library = {
    ...library,
    TessellatedMesh: withStatics(TessellatedMesh, {
      create: (...input) => this.create(...input),
      createAll: (...input) => this.createAll(...input),
      restore: (root) => this.restore(root),
    }),
    Trail: withStatics(Trail, {
      create: async (...input) => {
        const trail = await Trail.create(...input);
        this.host.resources.onDispose(() => trail.dispose());
        return trail;
      },
    }),
    setParallax: (mesh, settings) => {
      library.setParallax(mesh, settings);
      if (settings && this.host.ownsScene) this.noteParallax(mesh, settings);
    },
    loadHeightField: (source, options) =>
      library.loadHeightField(this.host.files.fileAt(source) ?? source, options),
  };
  /** For each object that `settings` has returned, and each group in one: the values that the script gave. */
  private readonly scriptedByResult = new WeakMap<object, ScriptSettings>();
  /** The meshes that the script has given to `create`, which may not have finished. */
  private readonly asked = new WeakSet<Mesh>();
  private readonly creating: Promise<unknown>[] = [];

  constructor(private readonly host: Host) {}

  /** The result is frozen: a value changed in place would be taken for the panel's, and ignored. */
  settings(own: ScriptSettings = {}): Settings {
    checkObject('settings', own, 'an object, such as { displacement: { map } }');
    const scripted = copied(own);
    const settings = copied(this.host.settingsFor({ unit: 1, map: own.displacement?.map, scripted } as Part));
    for (const [key, group] of Object.entries(settings)) {
      if (typeof group === 'object' && group)
        this.scriptedByResult.set(Object.freeze(group), { [key]: scripted[key as keyof Settings] });
    }
    this.scriptedByResult.set(Object.freeze(settings), scripted);
    return settings;
  }

  /** Waits for meshes that the script asked for without `await`. */
  async finish(): Promise<void> {
    for (const creation of this.creating) await creation;
    this.creating.length = 0;
  }

  /** For a mesh that the user has chosen in the panel. */
  async tessellatePicked(mesh: Mesh): Promise<void> {
    if (this.asked.has(mesh) || tessellationOf(mesh)) return;
    const part = { mesh, unit: Math.cbrt(Math.abs(mesh.computeWorldMatrix(true).determinant())) || 1 };
    const surface = await TessellatedMesh.create(mesh, { density: { mode: 'none' } });
    if (this.isRunning) this.made.push({ part, surface });
    else if (!surface.isDisposed()) this.host.onLateMesh({ ...part, isLate: true }, surface);
  }

  /** On a mesh that is neither cut nor displaced, it is one of the panel's modes. */
  private noteParallax(mesh: Mesh, { displacement, ...parallax }: library.ParallaxSettings): void {
    const part = this.made.findLast((one) => one.part.mesh === mesh || one.surface === mesh)?.part;
    if (part?.scripted?.density?.mode !== 'none' || part.scripted.displacement) return;
    part.scripted.displacement = copied(displacement);
    Object.assign(part, { parallax, map: displacement.map });
  }

  private get isRunning(): boolean {
    return this.host.resources.isRunning;
  }

  /** The editor takes a script's maps as fields, so it loads those that are URLs. */
  private filesOf(settings: Partial<MeshSettings>): HeldFiles {
    const { files } = this.host;
    return new HeldFiles(
      withMaps(this.scriptedPartOf(settings) as Settings, (map) => files.urlOf(map) ?? map),
    );
  }

  /** Whatever does not come from the panel is the script's. */
  private scriptedPartOf(settings: Partial<MeshSettings>): ScriptSettings {
    checkObject('settings', settings, 'settings(), or settings of your own');
    const groups = Object.entries(settings).map(
      ([key, value]) => this.scriptedByResult.get(value as object) ?? { [key]: value },
    );
    return copied(this.scriptedByResult.get(settings) ?? Object.assign({}, ...groups));
  }

  private create(source: Mesh, settings: MeshSettings, options?: SourceOptions): Promise<TessellatedMesh> {
    const call = new Error();
    const creation = this.tessellate(source, settings, options).catch((error: unknown) => {
      throw this.host.locate(error, call);
    });
    // A script that does not await it gets the error from `finish`.
    creation.catch(() => {});
    if (this.isRunning) this.creating.push(creation);
    else creation.catch((error: unknown) => this.host.resources.report(error));
    return creation;
  }

  private async createAll(
    root: Node,
    settings: Parameters<typeof TessellatedMesh.createAll>[1],
    options?: SourceOptions,
  ): Promise<TessellatedMesh[]> {
    return Promise.all(
      tessellatableUnder(root).flatMap((source) => {
        const own = typeof settings === 'function' ? settings(source) : settings;
        return own ? this.create(source, own, options) : [];
      }),
    );
  }

  private async tessellate(
    mesh: Mesh,
    settings: MeshSettings,
    options?: SourceOptions,
  ): Promise<TessellatedMesh> {
    const { host } = this;
    if (mesh instanceof Object) this.asked.add(mesh);
    const files = this.filesOf(settings);
    mesh?.onDisposeObservable?.addOnce(() => files.release());
    if (!files.isLoaded) await files.whenLoaded();
    const scripted: ScriptSettings = files.loaded;
    const opened = host.parts.find((own) => own.mesh === mesh);
    const part: Part = {
      unit: 1,
      ...opened,
      // The script's own faces are those of the mesh as the script sees it.
      ...((options?.quads !== undefined || options?.faceSizes) && { quads: undefined, faceSizes: undefined }),
      ...(opened?.cage &&
        (options?.faceSizes || options?.creases) && {
          cage: undefined,
          faceSizes: undefined,
          creases: undefined,
        }),
      ...options,
      mesh,
      scripted,
      isOverridable: host.ownsScene,
      map: scripted.displacement?.map ?? opened?.map,
    };
    const first = host.ownsScene ? (copied(scripted) as Settings) : host.settingsFor(part);
    return this.track(part, await TessellatedMesh.create(mesh, first, optionsOf(part)));
  }

  private async restore(root: Node | Scene): Promise<TessellatedMesh[]> {
    return (await TessellatedMesh.restore(root)).map((surface) => {
      const { sourceMesh: mesh, creases, settings } = surface;
      const scripted = copied(settings);
      const part = { mesh, creases, unit: 1, scripted, map: scripted.displacement?.map };
      return this.track({ ...part, isOverridable: this.host.ownsScene }, surface);
    });
  }

  /** Hands a surface to the editor, and notes each setting that the script changes from now on. */
  private track(part: Part, surface: TessellatedMesh): TessellatedMesh {
    const [{ host }, scripted] = [this, part.scripted!];
    const update = surface.update.bind(surface);
    surface.update = (changes) => {
      if (lacksSubdivision(changes)) return loadSubdivision().then(() => surface.update(changes));
      const files = this.filesOf(changes);
      if (!files.isLoaded)
        return files
          .whenLoaded()
          .then(() => surface.update(changes))
          .finally(() => files.release());
      const changed: ScriptSettings = files.loaded;
      try {
        if (!surface.isDisposed())
          void update(host.ownsScene ? ({ ...changes, ...changed } as Settings) : changes);
      } finally {
        files.release();
      }
      for (const key of Object.keys(changes)) delete scripted[key as keyof Settings];
      Object.assign(scripted, changed);
      if ('displacement' in changes) part.map = changed.displacement?.map;
      if (!this.isRunning) host.onUpdate();
      return Promise.resolve();
    };
    if (this.isRunning) this.made.push({ part, surface });
    else if (!surface.isDisposed()) host.onLateMesh(part, surface);
    return surface;
  }
}
