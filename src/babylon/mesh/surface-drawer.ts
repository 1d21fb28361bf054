import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { CpuRun } from '../../core/cpu/report.ts';
import { DRAW_BYTES } from '../../core/gpu/flags.ts';
import type { Output } from '../../core/types.ts';
import type { DrawArguments } from '../../runtime/gpu/draw-arguments.ts';
import type { GpuScheduler } from '../../runtime/gpu/gpu-scheduler.ts';
import type { Surface } from '../../runtime/surface.ts';
import type { DrawCall, Streams } from '../compat/draw-call.ts';
import { withoutMorphs } from './deformation.ts';
import type { InstanceList } from './instance-lists.ts';
import type { CustomAttribute } from './source-data.ts';
import { gpuStreams, Upload } from './streams.ts';

/** A surface, and the instances of it to draw. Without a list, it is drawn once. */
export interface Part {
  surface: Surface;
  list?: InstanceList;
}

/** Issues the draws that take the place of one of Babylon's. */
export class SurfaceDrawer {
  private readonly streams = new WeakMap<Output, Streams>();
  private readonly uploads = new Map<Surface, Upload>();
  /** By render pass, and then by sub-mesh and primitive. A pass's draws run only once the frame is submitted. */
  private readonly drawArguments = new Map<number, DrawArguments[]>();

  constructor(
    private readonly engine: AbstractEngine,
    private readonly gpu: GpuScheduler | undefined,
    private readonly attributes: CustomAttribute[],
  ) {}

  /** `listVersion` changes with the GPU's counts. With `onlyInView`, the instances that it has culled are left out. */
  draw(call: DrawCall, parts: Part[], listVersion = 0, onlyInView = false): void {
    if (!this.gpu) for (const part of parts) this.drawUploaded(call, part);
    else if (parts[0]?.list) this.drawLists(call, parts, listVersion, onlyInView);
    else for (const { surface } of parts) this.drawOnce(call, surface);
  }

  releaseRenderPass(id: number): void {
    for (const args of this.drawArguments.get(id) ?? []) args?.dispose();
    this.drawArguments.delete(id);
  }

  dispose(): void {
    for (const id of [...this.drawArguments.keys()]) this.releaseRenderPass(id);
    for (const upload of this.uploads.values()) upload.dispose();
  }

  private buffersOf(call: DrawCall, surface: Surface): Pick<Output, 'indexBuffer' | 'groupBuffer'> {
    return call.fillMode === Material.WireFrameFillMode
      ? this.gpu!.linesOf(surface)
      : (surface.output as Output);
  }

  private streamsOf(call: DrawCall, surface: Surface): Streams {
    const output = surface.output as Output;
    let streams = this.streams.get(output);
    if (!streams) this.streams.set(output, (streams = gpuStreams(this.engine, output, this.attributes)));
    return withoutMorphs(call.mesh, call.effect, streams);
  }

  private drawOnce(call: DrawCall, surface: Surface): void {
    const { indexBuffer, groupBuffer } = this.buffersOf(call, surface);
    call.drawIndirect(
      this.streamsOf(call, surface),
      indexBuffer,
      groupBuffer,
      DRAW_BYTES * (surface.firstDraw + call.group),
    );
  }

  private drawLists(call: DrawCall, parts: Part[], listVersion: number, onlyInView: boolean): void {
    const gpu = this.gpu!;
    const pass = this.engine.currentRenderPassId;
    if (!this.drawArguments.has(pass)) this.drawArguments.set(pass, []);
    const slot = 2 * call.group + Number(call.fillMode === Material.WireFrameFillMode);
    const args = (this.drawArguments.get(pass)![slot] ??= gpu.createDrawArguments());
    args.compose(
      parts.map(({ surface, list }) => {
        const { bucket, size, counts } = list!;
        return {
          bucket,
          single: {
            buffer: this.buffersOf(call, surface).groupBuffer,
            offset: DRAW_BYTES * (surface.firstDraw + call.group),
          },
          instances: counts ? { ...counts, offset: counts.offset + (onlyInView ? 0 : 4) } : size,
          versions: [gpu.runOf(surface), listVersion],
        };
      }),
    );
    for (const { surface, list } of parts) {
      const streams = { ...this.streamsOf(call, surface), ...list!.streams };
      call.drawIndirect(
        streams,
        this.buffersOf(call, surface).indexBuffer,
        args.buffer,
        DRAW_BYTES * list!.bucket,
      );
    }
  }

  private drawUploaded(call: DrawCall, { surface, list }: Part): void {
    const run = surface.output as CpuRun;
    const { groupSizes, lines } = run.stats;
    // Isolines may be asked for while the last triangles still stand, and the other way round.
    if (!groupSizes[call.group] || Boolean(surface.settings.isolines) !== (lines !== undefined)) return;
    let upload = this.uploads.get(surface);
    if (upload?.run !== run) {
      upload?.dispose();
      this.uploads.set(surface, (upload = new Upload(this.engine, run, this.attributes)));
    }
    const isWire = call.fillMode === Material.WireFrameFillMode;
    const each = lines !== undefined ? 2 : isWire ? 6 : 3;
    const first = groupSizes.slice(0, call.group).reduce((sum, size) => sum + size, 0);
    const streams = { ...withoutMorphs(call.mesh, call.effect, upload.streams), ...list?.streams };
    call.drawRange(
      streams,
      isWire ? upload.lineIndices : upload.indices,
      each * first,
      each * groupSizes[call.group],
      list?.size ?? 0,
    );
  }
}
