import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { needsCamera, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { isShapedByWorld, surfaceBounds, type MeshView } from '../../core/settings/view.ts';
import type { Bounds, Pose, Settings } from '../../core/types.ts';
import type { SharedBorders } from '../../runtime/borders/shared-borders.ts';
import type { CopiesInput } from '../../runtime/copies/buckets.ts';
import { Copies } from '../../runtime/copies/copies.ts';
import type { CopySorter } from '../../runtime/copies/copy-sorter.ts';
import { samePose, type Report, type Surface } from '../../runtime/surface.ts';
import type { Claimant, TriangleBudget } from '../../runtime/triangle-budget.ts';
import { refreshAllBounds } from '../compat/bounds.ts';
import type { DrawCall } from '../compat/draw-call.ts';
import { masterOf } from '../compat/instancing.ts';
import type { ProxyMesh } from '../compat/proxy-mesh.ts';
import { recordSnapshotAgain } from '../compat/snapshot.ts';
import { refreshEdges, refreshShaders } from '../compat/source-mesh.ts';
import type { RaySurface } from '../settings.ts';
import type { CameraView } from './cameras.ts';
import { CopyLists } from './copy-lists.ts';
import { BoneMotion } from './deformation.ts';
import { MeshPlacements } from './mesh-placements.ts';
import type { SceneContext } from './scene-context.ts';
import { geometryOf, poseOf, sameGeometry, type SourceGeometry, type SourceOptions } from './source-data.ts';
import { SubMeshRanges } from './sub-mesh-ranges.ts';
import { SurfaceDrawer } from './surface-drawer.ts';

export interface Geometry extends SourceGeometry {
  mesh: PreparedMesh;
  /** As it was prepared for other settings. */
  other?: PreparedMesh;
}

/** What a source shares with its clones. */
export interface Shared {
  readonly context: SceneContext;
  readonly options?: SourceOptions;
  readonly settings: Settings;
  readonly resolved: ResolvedSettings;
  readonly budget?: TriangleBudget;
  readonly borders?: SharedBorders;
  readonly debugMaterial?: Material;
  readonly overlayMaterial?: Material;
  readonly raySurface: RaySurface;
  readonly time: number;
  readonly mapVersion: number;
  /** Takes the settings that follow nodes and trails. */
  prepare(): void;
  /** Between frames, takes what has changed since the last, without running anything. */
  catchUp(drawing: Drawing): void;
  /** Before a draw, makes the surfaces if there are none. */
  ensure(drawing: Drawing): void;
  /** The settings with a map in the place of each texture. */
  withTextureMaps(settings: Settings): Settings;
  camerasFor(mesh: Mesh): CameraView[];
  /** These two say that the statistics have changed. */
  noteReport(): void;
  noteSorted(): void;
  addClone(clone: Mesh, like: Drawing): void;
  remove(drawing: Drawing): void;
}

/** Keeps the surfaces of one Babylon mesh and its instances current, and draws them. */
export class Drawing implements Claimant {
  readonly copies = new Copies(
    (report) => this.noteReport(report),
    () => this.sorterClass(),
  );
  readonly placements: MeshPlacements;
  readonly lists: CopyLists;
  /** Around one copy, in its pose. */
  bounds!: Bounds;
  pose?: Pose;
  allowance = Infinity;
  /** Absent for a clone, which follows its original's settings. */
  proxy?: ProxyMesh;
  /** As the last `locate` found it. Babylon asks several times in a frame. */
  isProxyApart = false;
  /** Whether the last `follow` found something to draw. */
  isActive = false;
  geometryMayHaveChanged = false;

  /** Whether the last `follow` had to do without the code that sorts copies. */
  private lacksSorter = false;
  private drawer?: SurfaceDrawer;
  private boneMotion?: BoneMotion;
  private input?: CopiesInput & { cameras: CameraView[] };
  private fitted: { resolved?: ResolvedSettings; pose?: Pose; version: number } = { version: -1 };
  private readonly ranges: SubMeshRanges;
  private joinedBudget?: TriangleBudget;
  /** False while the GPU's buffers may be too small, or the worker has not yet caught up for the first time. */
  private isConfirmed = false;
  private drawnOutputs: unknown[] = [];
  private readonly warned = new Set<string>();
  private readonly warnOfBorders = this.warn.bind(this);

  constructor(
    readonly mesh: Mesh,
    readonly shared: Shared,
    public geometry: Geometry,
  ) {
    this.placements = new MeshPlacements(mesh);
    this.lists = new CopyLists(mesh, shared.context, this.copies, this.placements);
    this.ranges = new SubMeshRanges(mesh);
    this.bounds = geometry.mesh.bounds;
  }

  /** Whether the application has left its proxy on. */
  get isOn(): boolean {
    return this.proxy?.isOn ?? true;
  }

  get claim(): Claimant['claim'] {
    return this.input ? this.copies.claim : { least: this.geometry.mesh.patchCount, demand: 0 };
  }

  get isSettled(): boolean {
    const { scheduler } = this.shared.context;
    return (
      !this.isActive ||
      (scheduler !== undefined &&
        !this.lacksSorter &&
        this.copies.active.every((surface) => scheduler.isSettled(surface)))
    );
  }

  get lacksOutput(): boolean {
    return this.copies.active.some(({ output }) => !output);
  }

  /** The view of the copy that looks largest, even if none is shown. Absent where it needs a camera and has none. */
  get view(): MeshView | undefined {
    if (!this.isActive) return this.viewAt(masterOf(this.mesh).computeWorldMatrix().m);
    const { view } = this.copies.main;
    return { ...view, world: [...view.world] };
  }

  /** The same for other settings, which may need a camera where its own do not, or the reverse. */
  viewFor(settings: ResolvedSettings): MeshView | undefined {
    const { view } = this;
    if (view && (view.camera || !needsCamera(settings))) return view;
    return this.viewAt(view?.world ?? masterOf(this.mesh).computeWorldMatrix().m, settings);
  }

  viewAt(world: ArrayLike<number>, settings = this.shared.resolved): MeshView | undefined {
    const { shared } = this;
    const camera = needsCamera(settings) ? shared.camerasFor(this.mesh)[0] : undefined;
    if (needsCamera(settings) && !camera) return undefined;
    return { world: Array.from(world), camera, shared: true, time: shared.time, pose: this.pose };
  }

  warn(problem: string, detail = ''): void {
    if (!this.warned.has(problem))
      Logger.Warn(`The tessellated mesh "${this.mesh.name}" ${problem}${detail}.`);
    this.warned.add(problem);
  }

  warnOfAnimation(): void {
    const { bakedVertexAnimationManager, morphTargetManager } = this.mesh;
    if (bakedVertexAnimationManager)
      this.warn('ignores its baked vertex animation. Animate its skeleton instead');
    if (morphTargetManager?.hasUVs || morphTargetManager?.hasColors)
      this.warn('morphs its positions and normals, but not its UVs or colours');
  }

  /** The first step of a frame: finds where the mesh is drawn. `hasInstances` is false where another drawing has them. */
  locate(hasInstances: boolean, isForced: boolean): void {
    const { mesh, proxy, shared } = this;
    const countBefore = this.isActive ? this.placements.count : 0;
    shared.prepare();
    this.followGeometry();
    this.isProxyApart = Boolean(proxy?.isApart);
    this.placements.update(!this.isOn ? undefined : this.isProxyApart ? proxy : mesh, hasInstances, isForced);
    this.isActive =
      this.placements.count > 0 && (!needsCamera(shared.resolved) || shared.camerasFor(mesh).length > 0);
    if (countBefore !== (this.isActive ? this.placements.count : 0)) shared.noteSorted();
    this.fitBounds();
    this.joinBudget(this.isActive ? shared.budget : undefined);
  }

  /** The second, once budgets are shared out: says what each surface should be. */
  follow(): Surface[] {
    const { shared, mesh, placements } = this;
    const { resolved } = shared;
    const scene = mesh.getScene();
    // A mesh that is always active may have a shader that moves it out of its bounds.
    const culls =
      resolved.cull !== 'none' ||
      (needsCamera(resolved) && !mesh.alwaysSelectAsActiveMesh && !scene.skipFrustumClipping);
    this.input = {
      mesh: this.geometry.mesh,
      settings: resolved,
      bounds: this.bounds,
      placements,
      cameras: needsCamera(resolved) ? shared.camerasFor(mesh) : noCameras,
      culls,
      time: shared.time,
      pose: this.pose,
      allowance: this.allowance,
      hasOwnBudget: shared.settings.maxTriangles !== undefined,
      isImmediate: Boolean(shared.context.scheduler?.isImmediate),
    };
    const { version } = this.copies;
    this.lacksSorter = false;
    this.copies.follow(this.input);
    this.copies.main.join(shared.borders?.jointOf(this.input, mesh.name, this.warnOfBorders));
    if (version !== this.copies.version) {
      shared.noteSorted();
      if (this.joinedBudget) this.joinedBudget.isStale = true;
    }
    return this.copies.active;
  }

  /** The third, once the surfaces are made: culls and sorts thin instances. */
  finish(): void {
    const { cameras, culls, isImmediate } = this.input!;
    if (!isImmediate) this.isConfirmed ||= this.isSettled;
    this.lists.update(culls && cameras.length === 1 ? cameras[0] : undefined);
    if (this.mesh.getEngine().snapshotRendering) this.followSnapshot();
  }

  /** It is not drawn in this frame. */
  rest(): void {
    this.isActive = false;
    this.shared.noteSorted();
    this.joinBudget(undefined);
  }

  /** `drawsSelf` is false where a proxy draws the mesh's own place, or has turned it off. */
  draw(call: DrawCall, drawsSelf: boolean): void {
    const { context } = this.shared;
    if (!drawsSelf && call.kind !== 'instances' && call.meshes[0] === this.mesh) return call.countIndices(0);
    if (call.pullsVertices)
      return this.warn('is not drawn by a material with useVertexPulling. Turn that off');
    this.shared.ensure(this);
    if (!this.isActive || !context.scheduler) return;

    const parts = this.lists.partsOf(call, drawsSelf).filter(({ surface }) => surface.output);
    if (this.geometry.data.customJoints && call.mesh.useBones)
      (this.boneMotion ??= new BoneMotion()).bind(call.mesh, call.effect);
    this.drawer ??= new SurfaceDrawer(call.mesh.getEngine(), context.gpu, this.geometry.attributes);
    this.drawer.draw(call, parts, this.lists.version, this.lists.isCulledForPass);
    context.noteDraw(this.isConfirmed);
    let indices = 0;
    for (const { surface, list } of parts)
      indices += (surface.report?.indexCount(call.group) ?? 0) * (list?.size ?? 1);
    // The wireframe over a surface adds nothing to the counts.
    call.countIndices(call.subMesh.getMaterial() === this.shared.overlayMaterial ? 0 : indices);
  }

  /** For new settings, and for each new pose or, where the world shapes the surface, place. */
  fitBounds(): void {
    const { mesh, placements, fitted } = this;
    const { resolved } = this.shared;
    const { deformation } = this.geometry.mesh;
    const pose = deformation && poseOf(mesh, deformation);
    if (!samePose(pose, this.pose)) this.pose = pose;
    const isMoved = isShapedByWorld(resolved) && fitted.version !== placements.version;
    if (fitted.resolved === resolved && fitted.pose === this.pose && !isMoved) return;
    this.fitted = { resolved, pose: this.pose, version: placements.version };
    const bounds = surfaceBounds(this.geometry.mesh, resolved, {
      world: masterOf(mesh).computeWorldMatrix().m,
      pose: this.pose,
    });
    if (fitted.resolved && sameGeometry(bounds, this.bounds)) return;
    this.bounds = bounds;
    refreshAllBounds(mesh);
  }

  /** For a change in what a material needs of the surface, or in how it is drawn. */
  refreshShaders(): void {
    refreshShaders(this.mesh);
    this.proxy?.resetDrawCache();
    recordSnapshotAgain(this.mesh.getScene());
  }

  releaseRenderPass(id: number): void {
    this.drawer?.releaseRenderPass(id);
    this.lists.releaseRenderPass(id);
  }

  /** Frees all that it has on the GPU. It is made again when it is next drawn. */
  release(): void {
    const { context } = this.shared;
    context.flush();
    for (const surface of this.copies.all) {
      context.scheduler?.release(surface);
      Object.assign(surface, { output: undefined, change: 'more' });
    }
    context.gpu?.discardUpload(this.geometry.mesh);
    this.lists.release();
    this.drawer?.dispose();
    this.boneMotion?.dispose();
    this.drawer = this.boneMotion = undefined;
    this.isConfirmed = false;
    this.rest();
    recordSnapshotAgain(context.scene);
  }

  private noteReport(report: Report): void {
    const { context } = this.shared;
    if (context.gpu) this.isConfirmed = !report.growing;
    context.noteReport(!this.isConfirmed);
    if (this.joinedBudget) this.joinedBudget.isStale = true;
    this.shared.noteReport();
  }

  private joinBudget(budget: TriangleBudget | undefined): void {
    if (budget === this.joinedBudget) return;
    this.joinedBudget?.setMember(this, false);
    (this.joinedBudget = budget)?.setMember(this, true);
  }

  private followGeometry(): void {
    const { mesh, shared, geometry } = this;
    const { scheduler, scene, gpu } = shared.context;
    const needsJoints = Boolean(
      gpu && geometry.data.skin && (geometry.data.customJoints || scene.needsPreviousWorldMatrices),
    );
    if (!scheduler) return;
    const isRegrouped = this.ranges.update();
    const hasJoints = Boolean(geometry.data.customJoints);
    if (!this.geometryMayHaveChanged && !isRegrouped && needsJoints === hasJoints) return;
    this.geometryMayHaveChanged = false;
    this.fitted = { version: -1 };
    this.placements.version++;
    this.warnOfAnimation();
    if (isRegrouped) this.proxy?.copySubMeshes();
    try {
      const fresh = geometryOf(mesh, shared.options, needsJoints);
      if (sameGeometry(fresh, { data: geometry.data, attributes: geometry.attributes })) return;
      this.geometry = {
        ...fresh,
        mesh: scheduler.prepare(fresh.data, shared.withTextureMaps(shared.settings)).mesh,
      };
    } catch (error) {
      return this.warn(
        `keeps its earlier surface, since its changed geometry is refused. ${(error as Error).message.replace(/\.$/, '')}`,
      );
    }
    // New vertex positions alone leave the shaders as they are, and the last surface stays until the next is made.
    if (!sameGeometry(layoutOf(this.geometry), layoutOf(geometry))) {
      this.release();
      this.refreshShaders();
    }
    refreshEdges(mesh);
  }

  private sorterClass(): typeof CopySorter | undefined {
    const { context } = this.shared;
    if (!context.sorting) void context.loadSorting();
    this.lacksSorter = context.sorting === undefined;
    return context.sorting?.CopySorter;
  }

  /** A replayed draw names its buffers, and the arguments of an instanced one are put together as it is drawn. */
  private followSnapshot(): void {
    const { gpu, scene } = this.shared.context;
    const { copies, placements, lists, drawnOutputs: last } = this;
    const isInstanced = placements.count > 1 || placements.isThin;
    const outputs = copies.active.flatMap((surface): unknown[] => [
      surface.output,
      surface.firstDraw,
      isInstanced && gpu?.runOf(surface),
    ]);
    outputs.push(lists.version, placements.count, isInstanced && copies.version);
    if (outputs.length !== last.length || outputs.some((output, i) => output !== last[i]))
      recordSnapshotAgain(scene);
    this.drawnOutputs = outputs;
  }
}

const noCameras: CameraView[] = [];

const layoutOf = ({ attributes, mesh }: Geometry): unknown => [
  attributes,
  mesh.extras.keys,
  mesh.groupStarts?.length,
];
