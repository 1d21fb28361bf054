import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { checkFiniteArray, checkNumber, refuse, warnOfUnknownKeys } from '../../core/checks.ts';
import { MAX_PRESSES, TrailTexture, type Point, type Press } from '../../core/gpu/trail/trail-texture.ts';
import type { ColorMap, Stamp } from '../../core/types.ts';
import { deviceOf, wrapTexture } from '../compat/engine.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { recordSnapshotAgain } from '../compat/snapshot.ts';
import { TrailShading } from './trail-shading.ts';

export interface TrailOptions {
  /** The side of the square that holds marks, in world units. */
  size: number;
  /** How deep a full press goes, in world units. */
  depth: number;
  /** Texels a side: a power of two up to 4,096. By default 1,024. */
  resolution?: number;
}

/** A node that leaves a continuous track. Change its fields at any time. */
export interface Mover {
  /** Half the track's width, in world units. */
  radius: number;
  /** From 0, which lifts it off the ground, to 1. */
  pressure: number;
  remove(): void;
}

// As in core/gpu/trail/advance.wgsl. Rims refill at this share of a dent's rate, and a print's may stand at 1.
const RIM_HEIGHT = 0.35;
const POSITIVE = { min: 1e-9, max: 1e18 };
const resolutions = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096];

function positionOf(node: TransformNode): Point {
  const { x, z } = node.computeWorldMatrix(true).getTranslation();
  return [x, z];
}

/** Tracks in soft ground. Set it as a `TessellatedMesh`'s `trail` for real trenches, or `shade` a material with it. */
export class Trail {
  /** The middle of the square: world X and Z, or a node to follow. Marks that leave the square are forgotten. */
  center: [number, number] | TransformNode = [0, 0];
  /** How long a full dent takes to fill in. */
  refillSeconds = Infinity;
  /** Counts changes of the texture. @internal */
  version = 0;
  /** @internal */
  texture: BaseTexture;

  private readonly movers = new Map<Mover, { node: TransformNode; last?: Press }>();
  private readonly shadings = new Map<Material, TrailShading>();
  private readonly observers: { remove(defer: boolean): void }[];
  /** How deep the deepest mark can still be, and how much of that is due to be refilled. */
  private deepest = 0;
  private refill = 0;
  private stale = true;
  private lost = false;
  private disposed = false;

  private constructor(
    private readonly scene: Scene,
    private marks: TrailTexture,
    private readonly createMarks: () => Promise<TrailTexture>,
    private readonly depth: number,
  ) {
    this.texture = wrapTexture(scene, marks.texture);
    this.observers = [
      scene.onAfterAnimationsObservable.add(() => {
        this.refill += scene.getEngine().getDeltaTime() / 1000 / Math.max(this.refillSeconds, 1e-6);
      }),
      // After the application has moved its nodes, and before any mesh is tessellated.
      scene.onBeforeRenderTargetsRenderObservable.add(() => this.flush(), undefined, true),
      scene.onDisposeObservable.add(() => this.dispose()),
      scene.getEngine().onContextLostObservable.add(() => this.setLost(true)),
      // It fails only if this device is lost too, and then another attempt follows.
      scene.getEngine().onContextRestoredObservable.add(() => void this.restore().catch(() => undefined)),
    ];
    this.flush();
  }

  static async create(scene: Scene, options: TrailOptions): Promise<Trail> {
    const { size, depth, resolution = 1024 } = options;
    warnOfUnknownKeys('options.', options, ['size', 'depth', 'resolution']);
    checkNumber('size', size, POSITIVE);
    checkNumber('depth', depth, POSITIVE);
    if (!resolutions.includes(resolution))
      refuse('resolution', `is ${resolution}`, 'Use a power of two from 16 to 4096');
    const createMarks = (): Promise<TrailTexture> =>
      TrailTexture.create(deviceOf(scene.getEngine()), resolution, size);
    return new Trail(scene, await createMarks(), createMarks, depth);
  }

  /** The trail as it stands, as a setting. Absent once it is disposed, and while the device is lost. @internal */
  get stamp(): (Stamp & { map: GPUTexture }) | undefined {
    return this.disposed || this.lost
      ? undefined
      : { map: this.marks.texture, ...this.marks.rectangle, height: this.depth };
  }

  /** Presses a round track under a node, for as long as it is enabled. */
  addMover(node: TransformNode, radius: number): Mover {
    checkNumber('radius', radius, POSITIVE);
    if (this.movers.size === MAX_PRESSES)
      refuse('The trail', `has ${MAX_PRESSES} movers`, 'Remove one first');
    const mover = { radius, pressure: 1, remove: (): void => void this.movers.delete(mover) };
    this.movers.set(mover, { node });
    return mover;
  }

  /**
   * Presses a picture in once, such as a footprint: (2 * red - 1) * alpha is -1 for a full dent. Its rows span
   * `length` along `heading`, which is a rotation around Y.
   */
  print(picture: ColorMap, position: Vector3, length: number, heading = 0): void {
    checkFiniteArray('position and heading', [position.x, position.z, heading], 3);
    this.marks.print(picture, [position.x, position.z], checkNumber('length', length, POSITIVE), heading);
    this.deepest = 1 / RIM_HEIGHT;
    this.stale = true;
  }

  /** Tilts a `PBRMaterial`'s or `StandardMaterial`'s normals by the trail, for each pixel, on any mesh. */
  shade(material: Material): void {
    this.shadings.set(material, TrailShading.of(material).show(this));
    this.version++;
  }

  /** @internal */
  shades(material: Material | null): boolean {
    return material !== null && this.shadings.has(material);
  }

  clear(): void {
    this.refill = Infinity;
    this.flush();
  }

  /** Meshes and materials that showed it become smooth again. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.version++;
    for (const observer of this.observers) observer.remove(true);
    for (const shading of this.shadings.values()) shading.show(undefined);
    this.texture.dispose();
    this.marks.dispose();
    recordSnapshotAgain(this.scene);
  }

  private setLost(lost: boolean): void {
    this.lost = lost;
    this.version++;
    for (const shading of this.shadings.values()) shading.markAllDefinesAsDirty();
  }

  /** The marks were on the lost device alone, so the ground starts smooth. */
  private async restore(): Promise<void> {
    const marks = await this.createMarks();
    if (this.disposed) return marks.dispose();
    this.texture.dispose();
    this.marks.dispose();
    Object.assign(this, { marks, texture: wrapTexture(this.scene, marks.texture), stale: true });
    this.setLost(false);
    this.flush();
  }

  private presses(): Press[] {
    const presses: Press[] = [];
    for (const [mover, state] of this.movers) {
      const { node, last } = state;
      if (node.isDisposed()) mover.remove();
      const [end, radius, pressure] = [positionOf(node), mover.radius, Math.min(mover.pressure, 1)];
      const touches =
        !node.isDisposed() && node.isEnabled() && pressure > 0 && radius > 0 && end.every(Number.isFinite);
      state.last = touches ? { start: last?.end ?? end, end, radius, pressure } : undefined;
      if (!state.last) continue;
      this.stale ||= !sameSettings({ ...last, start: state.last.start }, state.last);
      presses.push(state.last);
    }
    return presses;
  }

  /** Presses the movers in where they are now. Every frame does this; call it to lay a curve within one frame. */
  flush(): void {
    if (!this.stamp) return;
    const center = Array.isArray(this.center) ? this.center : positionOf(this.center);
    const presses = this.presses();
    const refill = Math.min(this.refill, this.deepest);
    this.refill = 0;
    if (!this.stale && !(refill > 0) && this.marks.isCenteredOn(center)) return;

    this.marks.advance(center, presses, refill);
    this.deepest = Math.max(this.deepest - refill, presses.length > 0 ? 1 : 0);
    this.stale = false;
    this.version++;
  }
}
