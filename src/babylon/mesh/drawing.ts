import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { needsCamera, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { isShapedByWorld, surfaceBounds, writeSidePlanes, type MeshView } from '../../core/settings/view.ts';
import type { Bounds, Pose, Settings } from '../../core/types.ts';
import { Copies, MAIN_BUCKET, type CopiesInput } from '../../runtime/copies/copies.ts';
import { samePose, type Report, type Surface } from '../../runtime/surface.ts';
import type { Claimant, TriangleBudget } from '../../runtime/triangle-budget.ts';
import { refreshAllBounds } from '../compat/bounds.ts';
import type { DrawCall } from '../compat/draw-call.ts';
import { instanceStreams, masterOf } from '../compat/instancing.ts';
import type { ProxyMesh } from '../compat/proxy-mesh.ts';
import { recordSnapshotAgain } from '../compat/snapshot.ts';
import { refreshEdges, refreshShaders } from '../compat/source-mesh.ts';
import type { CameraView } from './cameras.ts';
import { BoneMotion } from './deformation.ts';
import { CpuLists, GpuLists, unsortedList } from './instance-lists.ts';
import { MeshPlacements } from './mesh-placements.ts';
import type { SceneContext } from './scene-context.ts';
import { geometryOf, poseOf, sameGeometry, type SourceGeometry, type SourceOptions } from './source-data.ts';
import { SurfaceDrawer, type Part } from './surface-drawer.ts';

export interface Geometry extends SourceGeometry {
  mesh: PreparedMesh;
}

/** What a source shares with its clones. */
export interface Shared {
  readonly context: SceneContext;
  readonly options?: SourceOptions;
  readonly settings: Settings;
  readonly resolved: ResolvedSettings;
  readonly budget?: TriangleBudget;
  readonly debugMaterial?: Material;
  readonly overlayMaterial?: Material;
  readonly time: number;
  readonly mapVersion: number;
  /** Takes the settings that follow nodes and trails. */
  prepare(): void;
  /** Between frames, takes what has changed since the last, without running anything. */
  catchUp(drawing: Drawing): void;
  /** Before a draw, makes the surfaces if there are none. */
  ensure(drawing: Drawing): void;
  camerasFor(mesh: Mesh): CameraView[];
  /** These two say that the statistics have changed. */
  noteReport(): void;
  noteSorted(): void;
  addClone(clone: Mesh, like: Drawing): void;
  remove(drawing: Drawing): void;
}

/** Keeps the surfaces of one Babylon mesh and its instances current, and draws them. */
export class Drawing implements Claimant {
  readonly copies = new Copies((report) => this.noteReport(report));
  readonly placements: MeshPlacements;
  /** Around one copy, in its pose. */
  bounds!: Bounds;
  allowance = Infinity;
  /** Absent for a clone, which follows its original's settings. */
  proxy?: ProxyMesh;
  /** Whether the last `follow` found something to draw. */
  isActive = false;
  geometryMayHaveChanged = false;
  /** Changes with the contents of the thin instances' buffers. */
  thinVersion = 0;

  private drawer?: SurfaceDrawer;
  private readonly cpuLists = new Map<number, CpuLists>();
  private gpuLists?: GpuLists;
  private gpuListVersion = 0;
  private gpuListsMadeFor: unknown[] = [];
  private boneMotion?: BoneMotion;
  private input?: CopiesInput & { cameras: CameraView[] };
  private pose?: Pose;
  private fitted: { resolved?: ResolvedSettings; pose?: Pose; version: number } = { version: -1 };
  private subMeshes: unknown[];
  private joinedBudget?: TriangleBudget;
  private isConfirmed = false;
  private drawnOutputs: unknown[] = [];
  private readonly warned = new Set<string>();

  constructor(
    readonly mesh: Mesh,
    readonly shared: Shared,
    public geometry: Geometry,
  ) {
    this.placements = new MeshPlacements(mesh);
    this.subMeshes = [...mesh.subMeshes];
    this.bounds = geometry.mesh.bounds;
  }

  /** Whether the application has left its proxy on. */
  get isOn(): boolean {
    return !this.proxy || (this.proxy.isVisible && this.proxy.isEnabled(false));
  }

  get claim(): Claimant['claim'] {
    return this.input ? this.copies.claim : { least: this.geometry.mesh.patchCount, demand: 0 };
  }

  get isSettled(): boolean {
    const { scheduler } = this.shared.context;
    return (
      !this.isActive ||
      (scheduler !== undefined && this.copies.active.every((surface) => scheduler.isSettled(surface)))
    );
  }

  get lacksOutput(): boolean {
    return this.copies.active.some(({ output }) => !output);
  }

  get listBytes(): number {
    return this.gpuLists?.bytes ?? 0;
  }

  /** The view of the copy that looks largest, even if none is shown. Absent where it needs a camera and has none. */
  get view(): MeshView | undefined {
    if (!this.isActive) return this.viewAt(masterOf(this.mesh).computeWorldMatrix().m);
    const { view } = this.copies.main;
    return { ...view, world: [...view.world] };
  }

  viewAt(world: ArrayLike<number>): MeshView | undefined {
    const { shared } = this;
    const camera = needsCamera(shared.resolved) ? shared.camerasFor(this.mesh)[0] : undefined;
    if (needsCamera(shared.resolved) && !camera) return undefined;
    return { world: Array.from(world), camera, shared: true, time: shared.time, pose: this.pose };
  }

  warn(problem: string): void {
    if (!this.warned.has(problem)) Logger.Warn(`The tessellated mesh "${this.mesh.name}" ${problem}.`);
    this.warned.add(problem);
  }

  /** The first step of a frame: finds where the mesh is drawn. `hasInstances` is false where another drawing has them. */
  locate(hasInstances: boolean, isForced: boolean): void {
    const { mesh, proxy, shared } = this;
    shared.prepare();
    this.followGeometry();
    this.placements.update(!this.isOn ? undefined : proxy?.isMoved ? proxy : mesh, hasInstances, isForced);
    this.isActive =
      this.placements.count > 0 && (!needsCamera(shared.resolved) || shared.camerasFor(mesh).length > 0);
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
    this.copies.follow(this.input);
    if (version !== this.copies.version) {
      shared.noteSorted();
      if (this.joinedBudget) this.joinedBudget.isStale = true;
    }
    return this.copies.active;
  }

  /** The third, once the surfaces are made: culls and sorts thin instances. */
  finish(): void {
    const { gpu, scene } = this.shared.context;
    const { copies, placements } = this;
    const isListed =
      gpu && placements.isThin && (copies.isSorted || this.cullingCamera) && placements.count > 1;
    if (isListed) this.sortThinInstances();
    else this.dropGpuLists();
    if (!scene.getEngine().snapshotRendering) return;
    // A replayed draw names its buffers, and the arguments of an instanced one are put together as it is drawn.
    const isInstanced = placements.count > 1 || placements.isThin;
    const outputs = [
      this.gpuListVersion,
      placements.count,
      ...copies.active.flatMap((surface) => [
        surface.output,
        surface.firstDraw,
        isInstanced && gpu?.runOf(surface),
      ]),
    ];
    if (
      outputs.length !== this.drawnOutputs.length ||
      outputs.some((output, i) => output !== this.drawnOutputs[i])
    )
      recordSnapshotAgain(scene);
    this.drawnOutputs = outputs;
  }

  /** It is not drawn in this frame. */
  rest(): void {
    this.isActive = false;
    this.joinBudget(undefined);
  }

  /** `drawsSelf` is false where a proxy draws the mesh's own place, or has turned it off. */
  draw(call: DrawCall, drawsSelf: boolean): void {
    const { context } = this.shared;
    if (!drawsSelf && call.kind !== 'instances' && call.meshes[0] === this.mesh) return call.countIndices(0);
    this.shared.ensure(this);
    if (!this.isActive || !context.scheduler) return;

    const parts = this.partsOf(call, drawsSelf).filter(({ surface }) => surface.output);
    if (this.geometry.data.customJoints && call.mesh.useBones)
      (this.boneMotion ??= new BoneMotion()).bind(call.mesh, call.effect);
    this.drawer ??= new SurfaceDrawer(call.mesh.getEngine(), context.gpu, this.geometry.attributes);
    this.drawer.draw(call, parts, this.gpuListVersion, this.gpuLists !== undefined && this.isCulledFor(call));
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
    this.cpuLists.get(id)?.dispose();
    this.cpuLists.delete(id);
  }

  /** Frees all that it has on the GPU. It is made again when it is next drawn. */
  release(): void {
    const { context } = this.shared;
    context.flush();
    for (const surface of this.copies.all) {
      context.scheduler?.release(surface);
      Object.assign(surface, { output: undefined, change: 'more' });
    }
    for (const id of [...this.cpuLists.keys()]) this.releaseRenderPass(id);
    this.drawer?.dispose();
    this.boneMotion?.dispose();
    this.dropGpuLists();
    this.drawer = this.boneMotion = undefined;
    this.isConfirmed = false;
    this.rest();
    recordSnapshotAgain(context.scene);
  }

  private noteReport(report: Report): void {
    this.isConfirmed = !report.growing;
    this.shared.context.noteReport(report.growing);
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
    const subMeshes = mesh.subMeshes ?? [];
    const isRegrouped =
      subMeshes.length !== this.subMeshes.length ||
      subMeshes.some((subMesh, i) => subMesh !== this.subMeshes[i]);
    if (
      !scheduler ||
      !(this.geometryMayHaveChanged || isRegrouped || needsJoints !== Boolean(geometry.data.customJoints))
    )
      return;
    [this.geometryMayHaveChanged, this.subMeshes, this.fitted] = [false, [...subMeshes], { version: -1 }];
    this.thinVersion++;
    this.placements.version++;
    if (isRegrouped) this.proxy?.copySubMeshes();
    try {
      const fresh = geometryOf(mesh, shared.options, needsJoints);
      if (sameGeometry(fresh, { data: geometry.data, attributes: geometry.attributes })) return;
      this.geometry = { ...fresh, mesh: scheduler.prepare(fresh.data, shared.settings).mesh };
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

  private get cullingCamera(): CameraView | undefined {
    const { cameras, culls } = this.input!;
    return culls && cameras.length === 1 ? cameras[0] : undefined;
  }

  /** Whether the draw is for the picture that the copies were culled for. */
  private isCulledFor({ mesh }: DrawCall): boolean {
    const view = this.cullingCamera;
    if (!view) return false;
    const { camera } = view;
    const pass = camera.outputRenderTarget?.renderPassId ?? camera.renderPassId;
    return (
      mesh.getEngine().currentRenderPassId === pass && this.shared.context.cameras.viewOf(camera)[0] === view
    );
  }

  private sortThinInstances(): void {
    const { mesh, copies, placements, cullingCamera } = this;
    const { gpu, scene } = this.shared.context;
    const streams = instanceStreams(mesh);
    // Babylon renews the previous matrices by itself, after each draw.
    const frame =
      streams.some(({ attributes }) => attributes[0][0] === 'previousWorld0') && scene.getFrameId();
    const inputs = [copies.version, this.thinVersion, frame];
    if (this.gpuLists && inputs.every((input, i) => input === this.gpuListsMadeFor[i])) return;
    this.gpuListsMadeFor = inputs;
    this.gpuListVersion++;
    const lists = (this.gpuLists ??= new GpuLists(mesh.getEngine(), gpu!.createSorter()));
    const planes = new Array<number>(16).fill(0);
    if (cullingCamera) writeSidePlanes(planes, cullingCamera, placements.parent);
    const { buckets, sizes, spheres } = copies;
    gpu!.submit((encoder) =>
      lists.encode(encoder, streams, {
        count: placements.count,
        buckets,
        sizes,
        planes,
        sphere: spheres.local,
      }),
    );
  }

  private dropGpuLists(): void {
    if (!this.gpuLists) return;
    this.shared.context.flush();
    this.gpuLists.dispose();
    this.gpuLists = undefined;
  }

  private bucketOf(mesh: AbstractMesh): number {
    const index = this.copies.isSorted ? this.placements.indexOf(mesh) : undefined;
    return index === undefined ? MAIN_BUCKET : this.copies.buckets[index];
  }

  private partsOf(call: DrawCall, drawsSelf: boolean): Part[] {
    const { copies, mesh } = this;
    const { kind, instanceCount } = call;
    if (kind === 'plain') {
      const surface = copies.surfaceOf(copies.isSorted ? this.bucketOf(call.meshes[0]) : MAIN_BUCKET);
      return [
        { surface, list: instanceCount > 0 ? unsortedList(MAIN_BUCKET, instanceCount, []) : undefined },
      ];
    }
    let lists = kind === 'thin instances' ? this.gpuLists?.lists : undefined;
    if (!lists && !copies.isSorted && drawsSelf)
      lists = [unsortedList(MAIN_BUCKET, instanceCount, call.instanceStreams)];
    if (!lists) {
      const [engine, scene] = [mesh.getEngine(), mesh.getScene()];
      // Thin instances are the same in every pass, and Babylon lists instances anew for each.
      const isThin = kind === 'thin instances';
      const pass = isThin ? -1 : engine.currentRenderPassId;
      const stamp = isThin
        ? `${copies.version} ${this.thinVersion}`
        : `${scene.getRenderId()} ${scene.getFrameId()}`;
      const sorted = this.cpuLists.get(pass) ?? this.cpuLists.set(pass, new CpuLists(engine)).get(pass)!;
      if (sorted.stamp !== stamp) {
        sorted.stamp = stamp;
        const buckets = isThin
          ? copies.buckets
          : call.meshes.map((own) => (own === mesh && !drawsSelf ? BUCKET_COUNT : this.bucketOf(own)));
        sorted.sort(call.instanceStreams, isThin ? this.placements.count : buckets.length, buckets);
      }
      lists = sorted.lists;
    }
    return lists
      .filter(({ size }) => size > 0)
      .map((list) => ({ surface: copies.surfaceOf(list.bucket), list }));
  }
}

const noCameras: CameraView[] = [];

const layoutOf = ({ attributes, mesh }: Geometry): unknown => [
  attributes,
  mesh.extras.keys,
  mesh.groupStarts?.length,
];
