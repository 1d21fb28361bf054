/** Maps that settings name by URL. The mesh's own settings hold the loaded fields in their place. */
import type { HeightField } from '../../core/heightfield/height-field.ts';
import { lacksSubdivision, loadSubdivision } from '../../core/load-subdivision.ts';
import { channelsOf, withMaps } from '../../core/settings/maps.ts';
import type { HeightMap, Settings } from '../../core/types.ts';
import { loadHeightField } from '../load-height-field.ts';
import type { MeshSettings } from '../settings.ts';
import { isFollowed } from '../textures/is-followed.ts';
import type { SceneContext } from './scene-context.ts';

interface Download {
  key: string;
  users: number;
  done: Promise<unknown>;
  field?: HeightField;
}

/** For as long as any mesh uses a file, all share one field, and so one texture and one batch. */
const byKey = new Map<string, Download>();
const byField = new WeakMap<object, Download>();

const isUrl = (map: unknown, path: string): map is string | URL =>
  (typeof map === 'string' || map instanceof URL) && /^(displacement|groups)/.test(path);

const blank = (channels: number): HeightMap => ({ width: 1, height: 1, data: new Float32Array(channels) });

function downloadOf(url: string | URL, vectors: boolean): Download {
  const base = globalThis.document?.baseURI;
  const key = `${vectors} ${URL.canParse(url, base) ? new URL(url, base) : url}`;

  if (byKey.has(key)) return byKey.get(key)!;
  const download: Download = {
    key,
    users: 0,
    done: loadHeightField(url, { vectors }).then((field) => byField.set((download.field = field), download)),
  };
  // Whoever waits for it hears of a failure. The next to ask tries again.
  download.done.catch(() => forget(download));
  byKey.set(key, download);
  return download;
}

const forget = (download: Download): unknown =>
  byKey.get(download.key) === download && byKey.delete(download.key);

/** The files that some settings use. It starts their downloads, and keeps them until `release`. */
export class HeldFiles {
  private readonly held = new Map<string, Download>();

  constructor(private readonly settings: Partial<MeshSettings>) {
    withMaps(settings, (map: object, path, owner) => {
      const download = isUrl(map, path) ? downloadOf(map, channelsOf(path, owner) === 4) : byField.get(map);
      if (download) this.held.set(path, download).get(path)!.users++;
    });
  }

  get isLoaded(): boolean {
    return [...this.held.values()].every(({ field }) => field);
  }

  /** With a field for each URL. Where that has not arrived, a blank one lets the rest be validated. */
  get loaded(): Settings {
    const { settings, held } = this;
    if (held.size === 0) return settings as Settings;
    return withMaps(settings, (map, path, owner) =>
      isUrl(map, path) ? (held.get(path)!.field ?? blank(channelsOf(path, owner))) : map,
    ) as Settings;
  }

  /** Rejects with the name of a file that cannot be read. */
  async whenLoaded(): Promise<void> {
    await Promise.all([...this.held.values()].map(({ done }) => done));
  }

  release(): void {
    for (const download of this.held.values()) if (--download.users === 0) forget(download);
    this.held.clear();
  }
}

interface Target {
  readonly context: SceneContext;
  readonly settings: Settings;
  /** Both throw for settings that are refused. */
  check(changes: Partial<Settings>): void;
  update(changes: Partial<Settings>): void;
}

/** Applies each update once its files and textures have arrived. Where two set the same key, the later call wins. */
export class UpdateQueue {
  private current: HeldFiles;
  /** Of each update that waits, the keys that no later one has applied. */
  private readonly waiting = new Set<Set<string>>();

  constructor(private readonly target: Target) {
    this.current = new HeldFiles(target.settings);
  }

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  request(changes: Partial<MeshSettings>): Promise<void> {
    const files = new HeldFiles(changes && { ...changes });
    const isReady =
      files.isLoaded && this.target.context.hasTexturesOf(changes) && !lacksSubdivision(changes);
    try {
      if (isReady) this.apply(files.loaded);
      else
        this.target.check(
          withMaps(files.loaded, (map, path, owner) =>
            isFollowed(map, path) ? blank(channelsOf(path, owner)) : map,
          ),
        );
    } catch (error) {
      files.release();
      throw error;
    }
    if (!isReady) return this.applyLater(files, new Set(Object.keys(changes)));
    files.release();
    return Promise.resolve();
  }

  dispose(): void {
    this.waiting.clear();
    this.current.release();
  }

  private async applyLater(files: HeldFiles, keys: Set<string>): Promise<void> {
    this.waiting.add(keys);
    try {
      await files.whenLoaded();
      if (lacksSubdivision(files.loaded)) await loadSubdivision();
      const { context } = this.target;
      if (!context.hasTexturesOf(files.loaded)) await context.loadTextures(files.loaded);
      const changes = Object.entries(files.loaded).filter(([key]) => keys.has(key));
      if (this.waiting.has(keys)) this.apply(Object.fromEntries(changes), keys);
    } finally {
      this.waiting.delete(keys);
      files.release();
    }
  }

  /** An update overrides earlier ones only once it is applied, since until then it may fail. */
  private apply(changes: Partial<Settings>, own?: Set<string>): void {
    this.target.update(changes);
    for (const earlier of this.waiting) {
      if (earlier === own) break;
      for (const key in changes) earlier.delete(key);
    }
    const before = this.current;
    this.current = new HeldFiles(this.target.settings);
    before.release();
  }
}
