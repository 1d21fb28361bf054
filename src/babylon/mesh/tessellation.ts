import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Observable } from '@babylonjs/core/Misc/observable.js';
import { refuse } from '../../core/checks.ts';
import { isPreparedFor, prepareFor } from '../../core/mesh/prepare-for.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { isTexture, resolveSettings, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { MeshView } from '../../core/settings/view.ts';
import type { Creases, MeshData, Settings, Stats } from '../../core/types.ts';
import type { SharedBorders } from '../../runtime/borders/shared-borders.ts';
import { MapEdits } from '../../runtime/map-edits.ts';
import type { TriangleBudget } from '../../runtime/triangle-budget.ts';
import { hasEdges, refreshEdges } from '../compat/source-mesh.ts';
import { DebugViewer } from '../debug/views.ts';
import type { RaySurface } from '../settings.ts';
import type { Trail } from '../trail/trail.ts';
import type { CameraView } from './cameras.ts';
import { Drawing, type Geometry } from './drawing.ts';
import { UpdateQueue } from './map-urls.ts';
import type { SceneContext } from './scene-context.ts';
import type { Member, SceneLoop } from './scene-loop.ts';
import { copyCreases, type SourceOptions } from './source-data.ts';
import { Source } from './source.ts';

/** What the application sets on a `TessellatedMesh` besides its settings. */
export interface Controls {
  densityCamera?: Camera;
  densityCenter?: TransformNode;
  trail?: Trail;
  hookTime?: number;
  freezeCamera: boolean;
  readonly onStatisticsObservable?: Observable<Stats>;
}

/** One set of settings, and the drawings that follow it: the source's, and one for each of its clones. */
export class Tessellation implements Member {
  readonly context: SceneContext;
  readonly drawings = new Set<Drawing>();
  readonly debug: DebugViewer;
  readonly updates: UpdateQueue;
  budget?: TriangleBudget;
  raySurface: RaySurface = 'auto';
  borders?: SharedBorders;
  controls: Controls = { freezeCamera: false };
  /** Called in the frame after the mesh with the proxy was disposed, if its clones live on. */
  onOrphaned?: () => void;
  /** Changes when the contents of its maps do. */
  mapVersion = 0;
  private readonly edits: MapEdits;
  private frozenCameras: CameraView[] = [];
  private shownTrail?: { trail: Trail; version: number };
  private cachedStatistics?: Stats;
  private isNotifying = false;

  constructor(
    private readonly loop: SceneLoop,
    public options: SourceOptions | undefined,
    public settings: Settings,
    public resolved: ResolvedSettings,
  ) {
    this.context = loop.context;
    this.updates = new UpdateQueue(this);
    this.edits = new MapEdits(resolved);
    this.debug = new DebugViewer(loop.context.scene, () =>
      this.drawings.forEach((drawing) => drawing.refreshShaders()),
    );
    loop.add(this);
    this.context.textures?.use(this, settings);
  }

  get debugMaterial(): Material | undefined {
    return this.debug.material;
  }

  get overlayMaterial(): Material | undefined {
    return this.debug.overlay;
  }

  get time(): number {
    return this.resolved.hooks?.program.usesTime ? (this.controls.hookTime ?? this.context.time) : 0;
  }

  /** The drawing that asks for the most triangles, which is the one that looks largest. */
  get lead(): Drawing {
    const demandOf = ({ isActive, copies }: Drawing): number =>
      isActive ? (copies.main.report?.demand ?? 0) : -1;
    return [...this.drawings].reduce((lead, drawing) =>
      demandOf(drawing) > demandOf(lead) ? drawing : lead,
    );
  }

  get statistics(): Stats | undefined {
    if (this.cachedStatistics || this.drawings.size === 0) return this.cachedStatistics;
    const own = this.lead.copies.main.report?.statistics;
    const active = [...this.drawings].filter(({ isActive }) => isActive);
    const sum = (of: (drawing: Drawing) => number): number =>
      active.reduce((total, drawing) => total + of(drawing), 0);
    const count = sum(({ placements }) => placements.count);
    if (!own || (count <= 1 && !active[0]?.placements.isThin)) return (this.cachedStatistics = own);

    const all = active.flatMap(({ copies }) =>
      copies.active.flatMap(({ report }) => report?.statistics ?? []),
    );
    const total = (of: (statistics: Stats) => number): number =>
      all.reduce((total, statistics) => total + of(statistics), 0);
    return (this.cachedStatistics = {
      ...own,
      budget: { ...own.budget, ...this.lead.copies.sharedBudget(own) },
      instances: {
        count,
        visible: sum(({ copies }) => copies.visibleSizes.reduce((a, b) => a + b)),
        triangles: sum(({ copies }) => copies.triangles),
      },
      memory: {
        ...own.memory,
        bufferBytes: total(({ memory }) => memory.bufferBytes) + sum(({ lists }) => lists.bytes),
      },
      ...(own.gpuMilliseconds !== undefined && {
        gpuMilliseconds: total(({ gpuMilliseconds = 0 }) => gpuMilliseconds),
      }),
    });
  }

  get isSettled(): boolean {
    for (const drawing of this.drawings) this.catchUp(drawing);
    if (!this.updates.isEmpty) return false;
    const isShown = [...this.drawings].some(({ isActive }) => isActive);
    return (
      !isShown ||
      ([...this.drawings].every(({ isSettled }) => isSettled) &&
        !this.budget?.isStale &&
        !this.debug.isLoading &&
        (this.context.textures?.isSettled(this) ?? true))
    );
  }

  add(mesh: Mesh, geometry: Geometry): Drawing {
    const drawing = new Drawing(mesh, this, geometry);
    this.drawings.add(drawing);
    Source.add(drawing);
    return drawing;
  }

  addClone(clone: Mesh, like: Drawing): void {
    this.add(clone, like.geometry).geometryMayHaveChanged = like.geometryMayHaveChanged;
  }

  remove(drawing: Drawing): void {
    if (!this.drawings.delete(drawing)) return;
    const { proxy } = drawing;
    this.cachedStatistics = undefined;
    Source.remove(drawing);
    if (this.drawings.size === 0) {
      this.debug.show('shaded');
      this.updates.dispose();
      this.context.textures?.use(this);
      this.loop.remove(this);
    } else if (proxy) this.loop.pending.add(() => this.drawings.size > 0 && this.onOrphaned?.());
    if (proxy && !proxy.isDisposed()) proxy.dispose();
  }

  dispose(): void {
    for (const drawing of [...this.drawings]) this.remove(drawing);
  }

  check(changes: Partial<Settings>): void {
    this.resolve({ ...this.settings, ...changes }, this.lead.geometry.mesh);
  }

  update(changes: Partial<Settings>): void {
    if (this.drawings.size === 0) throw new Error('This mesh was disposed. Create a new one.');
    const settings = { ...this.settings, ...changes };
    const meshes = [...this.drawings].map(({ geometry }) => this.meshFor(geometry, settings));
    const [before, resolved] = [this.resolved, this.resolve(settings, meshes[0])];
    this.settings = settings;
    [...this.drawings].forEach((drawing, k) => {
      const { geometry } = drawing;
      if (geometry.mesh !== meshes[k])
        drawing.geometry = { ...geometry, mesh: meshes[k], other: geometry.mesh };
    });
    this.context.textures?.use(this, settings);
    if (sameSettings(before, resolved)) return;
    this.resolved = resolved;
    this.edits.watch(resolved);
    if (this.budget) this.budget.isStale = true;
    const isRedrawn = !before.poke !== !resolved.poke || !before.isolines !== !resolved.isolines;
    for (const drawing of this.drawings) {
      if (isRedrawn) drawing.refreshShaders();
      drawing.fitBounds();
      if (hasEdges(drawing.mesh)) this.loop.pending.add(() => refreshEdges(drawing.mesh));
    }
  }

  /** If they are refused, nothing changes. */
  setCreases(given: Creases | undefined): void {
    const creases = copyCreases(given);
    const geometries = [...this.drawings].map(({ geometry }): Geometry => {
      const data = { ...geometry.data, creases };
      const mesh = geometry.mesh.subdivision ? this.prepareData(data, this.settings) : geometry.mesh;
      return { ...geometry, data, mesh, other: undefined };
    });
    this.options = { ...this.options, creases };
    [...this.drawings].forEach((drawing, k) => (drawing.geometry = geometries[k]));
  }

  private resolve(settings: Settings, mesh: PreparedMesh): ResolvedSettings {
    const own = this.withTextureMaps(settings);
    return this.context.scheduler?.resolve(mesh, own) ?? resolveSettings(own, mesh);
  }

  /** A cage has patches of its own. The last other mesh is kept, for a switch back. */
  private meshFor(geometry: Geometry, settings: Settings): PreparedMesh {
    const { data, mesh, other } = geometry;
    if (isPreparedFor(mesh, settings)) return mesh;
    if (other && isPreparedFor(other, settings)) return other;
    return (geometry.other = this.prepareData(data, settings));
  }

  private prepareData(data: MeshData, settings: Settings): PreparedMesh {
    const own = this.withTextureMaps(settings);
    return (
      this.context.scheduler?.prepare(data, own).mesh ??
      prepareFor(data, resolveSettings(own, countPatches(data)))
    );
  }

  /** What a run of its own takes, for the present view with some settings replaced. */
  jobWith(changes: Partial<Settings>, drawing: Drawing): [PreparedMesh, ResolvedSettings, MeshView] {
    this.catchUp(drawing);
    const given = { ...this.settings, ...changes };
    const mesh = this.meshFor(drawing.geometry, given);
    const settings = this.resolve(given, mesh);
    const view =
      drawing.viewFor(settings) ?? refuse('The scene', 'has no camera, which this density needs', 'Add one');
    return [mesh, settings, view];
  }

  withTextureMaps(settings: Settings): Settings {
    return this.context.textures?.exchange(settings, this) ?? settings;
  }

  followEdits(): void {
    const change = this.edits.take();
    if (change) this.followMaps(change === 'range');
  }

  followTexture(isReshaped: boolean): void {
    if (isReshaped) this.update({});
    this.followMaps(isReshaped);
  }

  invalidate(): void {
    this.context.textures?.invalidate(this);
    this.followMaps(false);
  }

  prepare(): void {
    this.followEdits();
    const { densityCenter, trail } = this.controls;
    const { density } = this.settings;
    if (densityCenter && density.mode === 'local') {
      const center = densityCenter.computeWorldMatrix().getTranslation().asArray();
      if (!sameSettings(center, density.center)) this.update({ density: { ...density, center } });
    }
    if (trail || this.shownTrail) this.followTrail(trail);
  }

  catchUp(drawing: Drawing): void {
    this.loop.catchUp(drawing);
  }

  ensure(drawing: Drawing): void {
    this.loop.ensure(drawing);
  }

  camerasFor(mesh: Mesh): CameraView[] {
    const { freezeCamera, densityCamera } = this.controls;
    const { cameras } = this.context;
    if (freezeCamera && this.frozenCameras.length > 0) return this.frozenCameras;
    return (this.frozenCameras = densityCamera
      ? cameras.viewOf(densityCamera)
      : cameras.drawing(mesh.layerMask));
  }

  noteReport(): void {
    this.cachedStatistics = undefined;
    const observable = this.controls.onStatisticsObservable;
    if (!observable?.hasObservers() || this.isNotifying) return;
    // One run reports on all of the surfaces, one after the other.
    this.isNotifying = true;
    queueMicrotask(() => {
      this.isNotifying = false;
      if (this.statistics) observable.notifyObservers(this.statistics);
    });
  }

  noteSorted(): void {
    this.cachedStatistics = undefined;
  }

  followScheduler(): void {
    for (const drawing of this.drawings) drawing.release();
    const device = this.context.gpu?.device;
    const { stamp, hooks } = this.settings;
    // The copies of textures went with the device.
    if (!this.context.scheduler && this.drawings.size > 0) this.update({});
    if (!device) return;
    // What was made on the old device went with it. A trail brings a new stamp.
    this.update({
      ...(stamp && isTexture(stamp.map) && { stamp: undefined }),
      ...(hooks && hooks.program.device !== device && { hooks: undefined }),
    });
  }

  private followMaps(hasNewRange: boolean): void {
    this.mapVersion++;
    // Bounds and culling are worked out again only for new settings.
    if (hasNewRange) this.resolved = { ...this.resolved };
    for (const drawing of this.drawings) {
      for (const surface of drawing.copies.all) surface.change = 'more';
      if (hasNewRange) drawing.fitBounds();
      if (drawing.mesh.edgesRenderer) this.loop.pending.add(() => refreshEdges(drawing.mesh));
    }
  }

  private followTrail(trail?: Trail): void {
    const { shownTrail } = this;
    const lacksStamp = !this.settings.stamp && trail?.stamp;
    if (trail === shownTrail?.trail && trail?.version === shownTrail?.version && !lacksStamp) return;
    this.shownTrail = trail && { trail, version: trail.version };
    const stamp = trail?.stamp;
    const [{ mesh }] = this.drawings;
    this.update({
      stamp: stamp && { ...stamp, normals: trail.shades(mesh.material) ? 'base' : 'displaced' },
    });
    // The texture is the same, and its contents are not.
    for (const { copies } of this.drawings) for (const surface of copies.all) surface.change = 'more';
  }
}
