import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Matrix, type Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh, type MeshCreationOptions } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { FloatArray, IndicesArray } from '@babylonjs/core/types.js';
import { checkChoice, checkNumber, refuse } from '../../core/checks.ts';
import { lacksSubdivision, loadSubdivision } from '../../core/load-subdivision.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { numberSpecs } from '../../core/settings/specs.ts';
import type { Creases, Density, Result, Settings, Stats } from '../../core/types.ts';
import type { SharedBorders } from '../../runtime/borders/shared-borders.ts';
import { isLarge, nextTask } from '../../runtime/slices.ts';
import type { TriangleBudget } from '../../runtime/triangle-budget.ts';
import { checkBabylon } from '../compat/check.ts';
import { ProxyMesh } from '../compat/proxy-mesh.ts';
import type { DebugView } from '../debug/views.ts';
import type { MeshSettings, RaySurface } from '../settings.ts';
import type { Trail } from '../trail/trail.ts';
import { bakeSettings } from './bake-settings.ts';
import type { Drawing } from './drawing.ts';
import { HeldFiles } from './map-urls.ts';
import { SceneLoop } from './scene-loop.ts';
import { geometryOf, tessellatableUnder, type SourceOptions } from './source-data.ts';
import { cpuSurfaceOf, ProxyRole, Source } from './source.ts';
import { arraysOf } from './streams.ts';
import { Tessellation } from './tessellation.ts';
import { watchEdits } from './watch-edits.ts';

const UNCUT = { density: { mode: 'none' }, partitioning: 'integer', cull: 'none' } as const;

/**
 * The tessellation of an ordinary mesh, its source. The source goes on being the mesh that you move, hide, light, clone
 * and pick, and it draws the tessellated surface in place of its own triangles. This object holds the settings and the
 * statistics. It is also a child of the source, and what you set on it as on any mesh reaches the source.
 */
export class TessellatedMesh extends ProxyMesh {
  /** The camera that density and culling follow. By default, the active one in which the mesh looks largest. */
  densityCamera?: Camera;
  /** Local density is centred on this node, wherever it goes. */
  densityCenter?: TransformNode;
  /** Presses its tracks into the surface. It takes over the `stamp` setting. */
  trail?: Trail;
  /** The `time` that hooks see. By default, it runs with the scene's animations. */
  hookTime?: number;
  /** Keeps tessellating for the camera as it is now. */
  freezeCamera = false;
  /** Fires a frame or two after each tessellation. */
  readonly onStatisticsObservable: Observable<Stats> = new Observable();

  private constructor(
    private readonly tessellation: Tessellation,
    private readonly drawing: Drawing,
  ) {
    const { mesh } = drawing;
    super(`${mesh.name} (tessellated)`, mesh.getScene(), mesh);
    const { context } = tessellation;
    this.link(mesh, new ProxyRole(drawing));
    drawing.proxy = this;
    tessellation.controls = this;
    context.proxies.set(this.uniqueId, this);
    tessellation.onOrphaned = () => {
      const { densityCamera, densityCenter, trail, hookTime, freezeCamera } = this;
      const [heir] = tessellation.drawings;
      Object.assign(new TessellatedMesh(tessellation, heir), {
        densityCamera,
        densityCenter,
        trail,
        hookTime,
        freezeCamera,
      });
    };
    this.onDisposeObservable.addOnce(() => {
      context.proxies.delete(this.uniqueId);
      this.onStatisticsObservable.clear();
      // Clones outlive their original, but not the end of the tessellation itself.
      if (mesh.isDisposed()) tessellation.remove(drawing);
      else tessellation.dispose();
    });
  }

  /** Bad input rejects with an error that names the field and the remedy, or the file and the cause. */
  static async create(
    source: Mesh,
    settings: MeshSettings,
    options?: SourceOptions,
  ): Promise<TessellatedMesh> {
    if (!(source instanceof Mesh) || source instanceof ProxyMesh)
      refuse(
        'source',
        'is not an ordinary Mesh',
        'Pass one, such as the sourceMesh of an instance, or use createAll',
      );
    checkBabylon(source);
    // Before any wait, since the caller may go on to refill its arrays for another mesh.
    const geometry = geometryOf(source, options, false);
    const files = new HeldFiles(settings && { ...settings });
    const loop = SceneLoop.hold(source.getScene());
    const endWatch = watchEdits(source);
    try {
      if (!files.isLoaded) await files.whenLoaded();
      const given = files.loaded;
      const { context } = loop;
      if (!context.hasTexturesOf(given)) await context.loadTextures(given);
      if (lacksSubdivision(given)) await loadSubdivision();
      const { data } = geometry;
      const withMaps = (): Settings => context.textures?.exchange(given) ?? given;
      let prepared: PreparedMesh | undefined;
      if (isLarge(data.indices!.length / 3)) {
        await nextTask();
        const checked = (await context.whenReady()).check(data, withMaps());
        const { prepareInWorker } = await import('../../runtime/large/prepare-in-worker.ts');
        prepared = await prepareInWorker(data, checked, Boolean(context.gpu));
      }
      const scheduler = await context.whenReady();
      const { mesh, resolved } = scheduler.prepare(data, withMaps(), prepared);
      const hasInstances = source.hasInstances || source.hasThinInstances;
      if (hasInstances) await context.loadSorting();
      await scheduler.warmUp(mesh, resolved, hasInstances);
      if (source.isDisposed()) {
        context.gpu?.discardUpload(mesh);
        throw new Error(`Mesh "${source.name}" was disposed while it was being prepared.`);
      }
      for (const earlier of [...(Source.of(source)?.drawings ?? [])]) {
        // A clone that gets a tessellation of its own no longer follows its original's.
        if (!earlier.proxy) earlier.shared.remove(earlier);
        else
          Logger.Warn(
            `Mesh "${source.name}" is tessellated already, and is now drawn twice. Call update() on the first result of create, or dispose of it.`,
          );
      }
      const tessellation = new Tessellation(loop, options && { ...options }, given, resolved);
      const surface = new TessellatedMesh(tessellation, tessellation.add(source, { ...geometry, mesh }));
      surface.drawing.geometryMayHaveChanged = endWatch();
      await context.textures?.whenRead(tessellation);
      return surface;
    } finally {
      endWatch();
      files.release();
      loop.letGo();
    }
  }

  /**
   * Tessellates every triangle mesh at or under a node, such as an imported model's root. A function can give each
   * its own settings, or none to leave it alone. If one is refused, all stay as they were.
   */
  static createAll(
    root: Node,
    settings: MeshSettings | ((mesh: Mesh) => MeshSettings | undefined),
    options?: { quads?: boolean },
  ): Promise<TessellatedMesh[]> {
    return createEach(function* () {
      for (const mesh of tessellatableUnder(root)) {
        const own = typeof settings === 'function' ? settings(mesh) : settings;
        if (own) yield { mesh, settings: own, options };
      }
    });
  }

  /**
   * Tessellates again the meshes that were saved while they were tessellated, by `SceneSerializer` or `GLTF2Export`.
   * It takes the loaded scene, or the root of what was loaded. If one mesh is refused, all stay as they were.
   */
  static async restore(root: Node | Scene): Promise<TessellatedMesh[]> {
    const { forgetSaved, readSaved } = await import('./restore.ts');
    const saved = (await readSaved('rootNodes' in root ? root.rootNodes : [root])).filter(
      ({ mesh }) => !Source.of(mesh),
    );
    const made = await createEach(() => saved);
    for (const { mesh } of saved) forgetSaved(mesh);
    return made;
  }

  /** The mesh that is tessellated. */
  get sourceMesh(): Mesh {
    return this.drawing.mesh;
  }

  /** As given, but with a `HeightField` in the place of each URL. */
  get settings(): Readonly<Settings> {
    return this.tessellation.settings;
  }

  /** Those of the copy that looks largest, with `instances` for all copies. Absent until the first arrive. */
  get statistics(): Stats | undefined {
    return this.tessellation.statistics;
  }

  /** Whether another frame would change neither the surface nor its statistics. */
  get isSettled(): boolean {
    return this.tessellation.isSettled;
  }

  /** A budget that it shares with other meshes, besides its own `maxTriangles`. */
  get budget(): TriangleBudget | undefined {
    return this.tessellation.budget;
  }

  set budget(budget: TriangleBudget | undefined) {
    this.tessellation.budget = budget;
  }

  /** As in the options of `create`. Setting them prepares the cage again, and throws if they do not suit it. */
  get creases(): Creases | undefined {
    return this.tessellation.options?.creases;
  }

  set creases(creases: Creases | undefined) {
    this.checkAlive();
    this.tessellation.setCreases(creases);
  }

  /** What rays hit. By default `auto`. */
  get raySurface(): RaySurface {
    return this.tessellation.raySurface;
  }

  set raySurface(surface: RaySurface) {
    this.tessellation.raySurface = checkChoice<RaySurface>('raySurface', surface, ['auto', 'true', 'drawn']);
  }

  /** Meshes with the same `borders` share every point and normal where their open edges coincide. */
  get borders(): SharedBorders | undefined {
    return this.tessellation.borders;
  }

  set borders(borders: SharedBorders | undefined) {
    if (borders !== undefined && typeof borders?.jointOf !== 'function')
      refuse('borders', 'is not a SharedBorders', 'Set one, or undefined');
    this.tessellation.borders = borders;
  }

  get debugView(): DebugView {
    return this.tessellation.debug.view;
  }

  set debugView(view: DebugView) {
    this.tessellation.debug.show(view);
  }

  /**
   * Top-level keys replace the current ones, and `undefined` removes one. If it throws or rejects, nothing changes.
   * It takes effect at once, unless a URL, a texture, or the code for adaptive density, layers, splitting or Catmull-Clark
   * must be loaded first. Only then is there any need to await it.
   */
  update(settings: Partial<MeshSettings>): Promise<void> {
    this.checkAlive();
    const { tessellation } = this;
    const { context } = tessellation;
    return tessellation.updates.request(settings).then(async () => {
      // The scheduler reports a failure itself.
      await context.gpu?.whenAble(tessellation.resolved, true)?.catch(() => {});
      await context.textures?.whenFirstRead(tessellation);
    });
  }

  /** Reads its textures again, for a change that Babylon did not make, such as a `GPUTexture` that you drew to. */
  invalidate(): void {
    this.checkAlive();
    this.tessellation.invalidate();
  }

  /** The surface as it was last drawn, in the source's object space. */
  async read(): Promise<Result> {
    this.checkAlive();
    const { context, lead } = this.tessellation;
    const scheduler = context.scheduler ?? (await context.whenReady());
    // Until the worker's first result, the surface is the input, uncut.
    if (!scheduler.isImmediate && !lead.copies.main.output) return this.runWith(UNCUT).read();
    return scheduler.read(lead.copies.main);
  }

  /**
   * The true surface over a point of the world, whatever the camera and the density: its greatest world Y there, and
   * its upward normal. Absent where there is none. It sees neither hooks nor trails.
   */
  surfaceAt(x: number, z: number): { height: number; normal: Vector3 } | undefined {
    this.checkAlive();
    checkNumber('x', x, numberSpecs.scale);
    checkNumber('z', z, numberSpecs.scale);
    return cpuSurfaceOf(this.drawing).queries.surfaceAt(this.isMoved ? this : this.sourceMesh, x, z);
  }

  /**
   * An ordinary mesh of the whole surface as it is now, for physics or export. It has no parent. With a `density` that
   * needs no camera, such as `tolerance`, it is the same from any view.
   */
  async bake(name = `${this.sourceMesh.name} (baked)`, options: { density?: Density } = {}): Promise<Mesh> {
    if (name && typeof name === 'object')
      refuse('name', 'is not a string', 'Pass a name or undefined, and then the options');
    const changes = bakeSettings(options);
    const { textures } = this.tessellation.context;
    // Even on the GPU, adaptive density needs a texture's range, which is read back.
    if (textures) await textures.whenRead(this.tessellation);
    const joined = this.borders && (await import('./read-joined.ts')).readJoined;
    this.checkAlive();
    const result = (joined && (await joined(this.drawing, changes))) ?? (await this.runWith(changes).read());
    const { meshFrom } = await import('./bake.ts');
    return meshFrom(result, this.drawing.geometry.attributes, this, name, Boolean(this.settings.poke));
  }

  /** Runs of their own, for the present view with some settings replaced. They leave the mesh alone. @internal */
  runWith(changes: Partial<Settings>): { read(): Promise<Result>; statistics(): Promise<Stats> } {
    this.checkAlive();
    const { tessellation, drawing } = this;
    const job = tessellation.jobWith(changes, drawing);
    return {
      read: async () => (await tessellation.context.whenReady()).runOnce(...job),
      statistics: async () => (await tessellation.context.whenReady()).countOnce(...job),
    };
  }

  /** A clone of the source, with no transform of its own. It is disposed with this mesh. */
  override clone(name = this.name, parent: Node | MeshCreationOptions | null = this.parent): Mesh {
    const newParent = parent && !('getScene' in parent) ? (parent.parent ?? null) : parent;
    const copy = this.sourceMesh.clone(name, null, true, false);
    Object.assign(copy, {
      parent: newParent,
      rotationQuaternion: null,
      isVisible: true,
      doNotSerialize: true,
    });
    copy.position.setAll(0);
    copy.rotation.setAll(0);
    copy.scaling.setAll(1);
    copy.setPivotMatrix(Matrix.Identity());
    const observer = this.onDisposeObservable.addOnce(() => copy.dispose());
    copy.onDisposeObservable.addOnce(() => observer.remove(true));
    return copy;
  }

  override createInstance(): never {
    return refuse(
      `Mesh "${this.name}"`,
      'is generated',
      'Call createInstance on its sourceMesh, and it will be tessellated too',
    );
  }

  override getTotalVertices(): number {
    return this.drawing?.copies.main.report?.statistics.vertices ?? 0;
  }

  override getTotalIndices(): number {
    const { triangles = 0, lines = 0 } = this.drawing?.copies.main.report?.statistics ?? {};
    return 3 * triangles + 2 * lines;
  }

  /** The surface's, and not the source's. What lives on the GPU is worked out again on the CPU. */
  override getVerticesData(kind: string): FloatArray | null {
    const whole = this.isDisposed() ? undefined : cpuSurfaceOf(this.drawing).whole();
    return (whole && arraysOf(whole, this.drawing.geometry.attributes).get(kind)?.values.slice()) ?? null;
  }

  override getIndices(): IndicesArray | null {
    const whole = this.isDisposed() ? undefined : cpuSurfaceOf(this.drawing).whole();
    return (whole?.lines ?? whole?.indices)?.slice() ?? [];
  }

  override isVerticesDataPresent(kind: string): boolean {
    if (kind === 'normal') return !this.settings.poke;
    return kind === 'uv' || (!kind.startsWith('matrices') && super.isVerticesDataPresent(kind));
  }

  private checkAlive(): void {
    if (this.isDisposed()) throw new Error('This mesh was disposed. Create a new one.');
  }
}

type Job = { mesh: Mesh; settings: MeshSettings; options?: SourceOptions };

async function createEach(jobs: () => Iterable<Job>): Promise<TessellatedMesh[]> {
  const made: TessellatedMesh[] = [];
  try {
    for (const { mesh, settings, options } of jobs())
      made.push(await TessellatedMesh.create(mesh, settings, options));
  } catch (error) {
    for (const mesh of made) mesh.dispose();
    throw error;
  }
  return made;
}
