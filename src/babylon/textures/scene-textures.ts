/** Follows the textures that the meshes of a scene use as maps. Each is read once, however many meshes use it. */
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { VideoTexture } from '@babylonjs/core/Materials/Textures/videoTexture.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { refuse, warnOnce } from '../../core/checks.ts';
import { checkTexture } from '../../core/gpu/textures/check-texture.ts';
import { channelsOf, mapsIn, withMaps } from '../../core/settings/maps.ts';
import { isTexture } from '../../core/settings/resolve.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { HeightMap } from '../../core/types.ts';
import { checkInternalTexture } from '../compat/check.ts';
import { countWrites, resourceOf, writesTo } from '../compat/textures.ts';
import { isFollowed } from './is-followed.ts';
import { checkUsable, failureOf, isLoading, pause, videoOf, whenLoaded } from './loading.ts';
import { isMoved, placementOf, type Placement } from './placement.ts';
import type { AnyTexture, Host, Reader, ReaderClass } from './reader.ts';

export interface TextureUser {
  /** With `isReshaped`, its settings must be resolved again. Otherwise only texels have changed. */
  followTexture(isReshaped: boolean): void;
}

/** A texture is live after this many changes in a row, each within this many frames of the last. */
const [LIVE_CHANGES, LIVE_FRAMES] = [4, 4];
/** After this, a readback that has not arrived is left to the frames. */
const LONGEST_READ_MILLISECONDS = 5000;

/** One texture, read with one number of channels. */
class Followed {
  readonly users = new Set<TextureUser>();
  placement?: Placement;
  isNeededOnCpu = false;
  /** Whether it has ever been settled. */
  wasRead = false;
  private reader?: Reader;
  private readerVersion = 0;
  private seen: unknown[] = [];
  /** The last two frames in which it changed. */
  private changeFrames = [-Infinity, -Infinity];
  private changesInRow = 0;
  /** What stands in while there is no reader, or nothing to read. */
  private fallback: HeightMap;
  /** A `GPUTexture` goes with its device. */
  private isLost = false;
  private lastProblem?: string;
  private readonly name: string;

  constructor(
    private readonly host: Host,
    private readonly Reader: ReaderClass,
    readonly texture: AnyTexture,
    readonly channels: number,
  ) {
    this.name = `Texture "${isTexture(texture) ? texture.label : texture.name}"`;
    this.fallback = { width: 1, height: 1, data: new Float32Array(channels) };
    if (isTexture(texture)) return;
    countWrites(host.scene.getEngine());
    this.placement = placementOf(texture);
  }

  get map(): HeightMap {
    return this.reader?.map ?? this.fallback;
  }

  get isSettled(): boolean {
    const { reader, texture } = this;
    const isArriving = !isTexture(texture) && isLoading(texture) && !failureOf(texture);
    if (isArriving || !reader) return !isArriving;
    // Readbacks never catch up with a live texture.
    return (
      reader.version === this.readerVersion && (reader.isSettled || (this.isLive && reader.map !== undefined))
    );
  }

  private get isLive(): boolean {
    const [before, last] = this.changeFrames;
    return this.changesInRow >= LIVE_CHANGES && this.host.scene.getFrameId() - last < last - before;
  }

  invalidate(): void {
    this.seen = [];
  }

  /** Tells its users what has changed, and says whether anything has. */
  follow(): boolean {
    const { texture, host } = this;
    if (!host.scheduler || this.isLost) return false;
    const reader = (this.reader ??= new this.Reader(host, this.channels, this.name));
    const isRewritten = this.takeChange() && this.read(reader);
    reader.poll(this.isNeededOnCpu, this.isLive);
    const placement = isTexture(texture) ? undefined : placementOf(texture);
    const isReshaped = reader.version !== this.readerVersion || !sameSettings(placement, this.placement);
    [this.readerVersion, this.placement] = [reader.version, placement];
    this.wasRead ||= this.isSettled;
    if (isReshaped || isRewritten) for (const user of [...this.users]) user.followTexture(isReshaped);
    return isReshaped || isRewritten;
  }

  /** Frees its reader. Until there is another, it keeps the last heights that the CPU saw. */
  stop(): void {
    this.fallback = this.reader?.dispose() ?? this.fallback;
    this.isLost ||= isTexture(this.texture) && this.reader !== undefined;
    [this.reader, this.readerVersion, this.seen] = [undefined, 0, []];
  }

  /** A texture that is disposed, loading or has failed gives none, so its last heights stay. */
  private takeChange(): boolean {
    const { texture, seen } = this;
    if (isTexture(texture)) this.seen = [texture];
    else {
      // Otherwise only a material that shows the video would ask for its next frame.
      if (videoOf(texture) && texture.getInternalTexture()) (texture as VideoTexture).update();
      const failure = failureOf(texture);
      if (failure) this.report(`${this.name} could not be loaded. ${failure}.`);
      const internal = texture.getInternalTexture();
      // A procedural texture that is turned off calls itself not ready, and still has its picture.
      if (failure || !internal || !(internal.isReady || texture.isRenderTarget) || !resourceOf(internal))
        return false;
      this.seen = [internal, resourceOf(internal), writesTo(internal)];
    }
    return this.seen.some((value, i) => value !== seen[i]);
  }

  private read(reader: Reader): boolean {
    const [last, frame] = [this.changeFrames[1], this.host.scene.getFrameId()];
    if (frame !== last) {
      this.changeFrames = [last, frame];
      this.changesInRow = frame - last <= LIVE_FRAMES ? this.changesInRow + 1 : 1;
    }
    try {
      return reader.read(this.texture);
    } catch (error) {
      this.report((error as Error).message);
      return false;
    }
  }

  private report(problem: string): void {
    if (problem !== this.lastProblem) Logger.Error(problem);
    this.lastProblem = problem;
  }
}

export class SceneTextures {
  private readonly followed = new Set<Followed>();
  private readonly byTexture = new WeakMap<AnyTexture, Record<number, Followed>>();
  private readonly byUser = new Map<TextureUser, Followed[]>();

  constructor(
    private readonly host: Host,
    private readonly Reader: ReaderClass,
  ) {}

  /** Whether any of the settings' textures is on its way. */
  isLoading(settings: object): boolean {
    return babylonTexturesIn(settings).some(([, texture]) => isLoading(texture) && !failureOf(texture));
  }

  /** Rejects with the name of a texture that fails. */
  async whenLoaded(settings: object): Promise<void> {
    await Promise.all(babylonTexturesIn(settings).map(([field, texture]) => whenLoaded(texture, field)));
  }

  /**
   * The settings with a map in the place of each texture, laid out as the texture is unless they say otherwise. It throws
   * for a texture that cannot be used, unless `user` uses it already.
   */
  exchange<Given extends object>(settings: Given, user?: TextureUser): Given {
    return withMaps(settings, (texture: AnyTexture, field, owner) => {
      if (!isFollowed(texture, field)) return texture;
      const followed = this.followedFor(texture, channelsOf(field, owner));
      if (!user || !followed.users.has(user)) this.check(texture, field);
      if (followed.placement && /(displacement|\])\.map$/.test(field))
        for (const [key, value] of Object.entries(followed.placement)) owner[key] ??= value;
      else if (isMoved(followed.placement) && /(mask|\])$/.test(field))
        warnOnce(`${field} is a mask or a tile, so its texture's own scale, offset and angle are ignored.`);
      return followed.map;
    });
  }

  /** From now on `user` hears of changes to these settings' textures, and to no others. */
  use(user: TextureUser, settings?: object): void {
    const used: Followed[] = [];
    withMaps(settings ?? {}, (texture: AnyTexture, field, owner) => {
      if (!isFollowed(texture, field)) return;
      used.push(this.followedFor(texture, channelsOf(field, owner)));
      used.at(-1)!.isNeededOnCpu ||= !field.startsWith('hooks.');
    });
    for (const followed of this.byUser.get(user) ?? []) {
      if (used.includes(followed) || !followed.users.delete(user) || followed.users.size > 0) continue;
      followed.stop();
      this.followed.delete(followed);
      delete this.byTexture.get(followed.texture)![followed.channels];
    }
    for (const followed of used) {
      followed.users.add(user);
      this.followed.add(followed);
    }
    if (used.length > 0) this.byUser.set(user, used);
    else this.byUser.delete(user);
  }

  invalidate(user: TextureUser): void {
    for (const followed of this.byUser.get(user) ?? []) followed.invalidate();
  }

  isSettled(user: TextureUser): boolean {
    return this.byUser.get(user)?.every(({ isSettled }) => isSettled) ?? true;
  }

  /** Settles when bounds and picking know the user's textures. It needs no frames, and no frame waits for it. */
  async whenRead(user: TextureUser): Promise<void> {
    if (!this.byUser.has(user)) return;
    // They may have changed since its settings were resolved.
    user.followTexture(true);
    const end = performance.now() + LONGEST_READ_MILLISECONDS;
    for (this.follow(); !this.isSettled(user) && performance.now() < end; this.follow()) await pause();
  }

  /** The same, but only if one of them is new, since an application may update its settings in every frame. */
  async whenFirstRead(user: TextureUser): Promise<void> {
    if (this.byUser.get(user)?.some(({ wasRead }) => !wasRead)) await this.whenRead(user);
  }

  /** Reads the textures that have changed, and says whether there were any. */
  follow(): boolean {
    let hasChanged = false;
    for (const followed of this.followed) hasChanged = followed.follow() || hasChanged;
    return hasChanged;
  }

  /** For a device that is lost. */
  stop(): void {
    for (const followed of this.followed) followed.stop();
  }

  private followedFor(texture: AnyTexture, channels: number): Followed {
    const known = this.byTexture.get(texture) ?? this.byTexture.set(texture, {}).get(texture)!;
    return (known[channels] ??= new Followed(this.host, this.Reader, texture, channels));
  }

  private check(texture: AnyTexture, field: string): void {
    const engine = this.host.scene.getEngine();
    if (isTexture(texture)) {
      if (!engine.isWebGPU)
        refuse(field, 'is a GPUTexture, and the engine is WebGL', 'Pass a Babylon texture');
      return checkTexture(texture, field);
    }
    checkUsable(texture, field);
    const internal = texture.getInternalTexture();
    if (internal) checkInternalTexture(internal);
    if (internal && internal.getEngine() !== engine)
      refuse(field, 'belongs to another engine', "Create it in the mesh's scene");
  }
}

const babylonTexturesIn = (settings: object): [string, BaseTexture][] =>
  mapsIn<BaseTexture>(settings).filter(([field, map]) => isFollowed(map, field) && !isTexture(map));
