import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import { writeSidePlanes } from '../../core/settings/view.ts';
import { MAIN_BUCKET } from '../../runtime/copies/buckets.ts';
import type { Copies } from '../../runtime/copies/copies.ts';
import type { DrawCall } from '../compat/draw-call.ts';
import { instanceStreams, type InstanceStream } from '../compat/instancing.ts';
import type { CameraView } from './cameras.ts';
import type { CpuLists, GpuLists, InstanceList } from './instance-lists.ts';
import type { MeshPlacements } from './mesh-placements.ts';
import type { SceneContext } from './scene-context.ts';
import type { Part } from './surface-drawer.ts';

/** Thin instances are the same in every pass. Babylon lists other instances anew for each. */
const EVERY_PASS = -1;

/** From far to near, as blending needs. Levels grow towards the camera, but near copies are listed largest first. */
const drawOrderOf = ({ bucket }: InstanceList): number =>
  bucket < MAIN_BUCKET ? bucket : 2 * BUCKET_COUNT - bucket;

/** All instances as one list, in Babylon's own buffers. */
const unsortedList = (bucket: number, size: number, sources: InstanceStream[]): InstanceList => ({
  bucket,
  size,
  streams: Object.fromEntries(sources.flatMap(({ attributes }) => attributes)),
});

/** Divides the copies in one of Babylon's draws among the surfaces of their buckets. */
export class CopyLists {
  /** Changes with the GPU's lists and counts. */
  version = 0;
  private readonly byPass = new Map<number, CpuLists>();
  private onGpu?: GpuLists;
  private sortedFor: unknown[] = [];
  /** Of the placements. */
  private drawnVersion = 0;
  private cullingCamera?: CameraView;

  constructor(
    private readonly mesh: Mesh,
    private readonly context: SceneContext,
    private readonly copies: Copies,
    private readonly placements: MeshPlacements,
  ) {}

  get bytes(): number {
    return this.onGpu?.bytes ?? 0;
  }

  /** Once a frame, has the GPU sort thin instances, and cull them for a camera. */
  update(cullingCamera: CameraView | undefined): void {
    const { mesh, copies, placements } = this;
    const { gpu } = this.context;
    this.cullingCamera = cullingCamera;
    if (
      !gpu ||
      !copies.sorter ||
      !placements.isThin ||
      placements.count < 2 ||
      !(copies.isSorted || cullingCamera)
    )
      return this.dropGpuLists();

    const streams = instanceStreams(mesh);
    // Babylon renews the previous matrices by itself, after each draw.
    const previous = streams.some(({ attributes }) => attributes[0][0] === 'previousWorld0');
    const inputs = [copies.version, placements.version, previous && this.drawnVersion];
    if (this.onGpu && inputs.every((input, i) => input === this.sortedFor[i])) return;
    if (!this.onGpu) {
      const sorter = gpu.createSorter();
      // The CPU sorts them meanwhile.
      if (!sorter) return;
      this.onGpu = new this.context.sorting!.GpuLists(mesh.getEngine(), sorter);
    }
    this.sortedFor = inputs;
    this.version++;
    const lists = this.onGpu;
    const planes = new Array<number>(16).fill(0);
    if (cullingCamera) writeSidePlanes(planes, cullingCamera, placements.parent);
    const { buckets, sizes, spheres } = copies.sorter;
    const job = { count: placements.count, buckets, sizes, planes, sphere: spheres.local };
    gpu.submit((encoder) => lists.encode(encoder, streams, job));
  }

  /** Whether Babylon is drawing the picture that the GPU has culled the copies for. */
  get isCulledForPass(): boolean {
    const view = this.cullingCamera;
    if (!view || !this.onGpu) return false;
    const { camera } = view;
    const pass = camera.outputRenderTarget?.renderPassId ?? camera.renderPassId;
    return (
      this.mesh.getEngine().currentRenderPassId === pass && this.context.cameras.viewOf(camera)[0] === view
    );
  }

  /** Without `drawsSelf`, the mesh's own place is left out. */
  partsOf(call: DrawCall, drawsSelf: boolean): Part[] {
    const { copies } = this;
    const { kind, instanceCount } = call;
    this.drawnVersion = this.placements.version;
    if (kind === 'plain') {
      const surface = copies.surfaceOf(copies.isSorted ? this.bucketOf(call.meshes[0]) : MAIN_BUCKET);
      const list = instanceCount > 0 ? unsortedList(MAIN_BUCKET, instanceCount, []) : undefined;
      return [{ surface, list }];
    }
    const lists =
      (kind === 'thin instances' && this.onGpu?.lists) ||
      (!copies.sorter || (!copies.isSorted && drawsSelf)
        ? [unsortedList(MAIN_BUCKET, instanceCount, call.instanceStreams)]
        : this.sortOnCpu(call, drawsSelf));
    return lists
      .filter(({ size }) => size > 0)
      .sort((a, b) => drawOrderOf(a) - drawOrderOf(b))
      .map((list) => ({ surface: copies.surfaceOf(list.bucket), list }));
  }

  releaseRenderPass(id: number): void {
    this.byPass.get(id)?.dispose();
    this.byPass.delete(id);
  }

  /** They are made again when they are next needed. */
  release(): void {
    for (const id of this.byPass.keys()) this.releaseRenderPass(id);
    this.dropGpuLists();
  }

  private sortOnCpu(call: DrawCall, drawsSelf: boolean): InstanceList[] {
    const { mesh, copies, placements, byPass } = this;
    const [engine, scene] = [mesh.getEngine(), mesh.getScene()];
    const isThin = call.kind === 'thin instances';
    const pass = isThin ? EVERY_PASS : engine.currentRenderPassId;
    const stamp = isThin
      ? `${copies.version} ${placements.version}`
      : `${scene.getRenderId()} ${scene.getFrameId()}`;
    const sorted =
      byPass.get(pass) ?? byPass.set(pass, new this.context.sorting!.CpuLists(engine)).get(pass)!;
    if (sorted.stamp !== stamp) {
      sorted.stamp = stamp;
      const buckets = isThin
        ? copies.sorter!.buckets
        : call.meshes.map((own) => (own === mesh && !drawsSelf ? BUCKET_COUNT : this.bucketOf(own)));
      sorted.sort(call.instanceStreams, isThin ? placements.count : buckets.length, buckets);
    }
    return sorted.lists;
  }

  private bucketOf(mesh: AbstractMesh): number {
    const index = this.copies.isSorted ? this.placements.indexOf(mesh) : undefined;
    return index === undefined ? MAIN_BUCKET : this.copies.sorter!.buckets[index];
  }

  private dropGpuLists(): void {
    if (!this.onGpu) return;
    this.context.flush();
    this.onGpu.dispose();
    this.onGpu = undefined;
  }
}
