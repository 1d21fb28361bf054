import type { Kernel } from '../../core/gpu/kernel.ts';
import { Tessellator } from '../../core/gpu/tessellator.ts';
import { plainView } from '../../core/settings/view.ts';
import type { Output, Result, View } from '../../core/types.ts';
import { reportOf, type Surface } from '../surface.ts';
import { Runner, type GpuHost } from './runner.ts';

/** A surface with buffers and dispatches of its own. */
export class SingleRunner extends Runner {
  size = 1;
  readonly tessellator: Tessellator;
  private view?: View;

  constructor(
    device: GPUDevice,
    host: GpuHost,
    key: string | undefined,
    kernels: Kernel[],
    readonly surface: Surface,
  ) {
    super(device, host, key);
    this.tessellator = Tessellator.of(device, kernels, surface.mesh, surface.settings);
  }

  get output(): Output {
    return this.tessellator.output;
  }

  follow(surface: Surface): void {
    if (surface.change === 'none') return;
    this.tessellator.resolved = surface.settings;
    this.tessellator.allowance = surface.ownTriangles;
    this.tessellator.spare = surface.reserve.spare;
    this.view = plainView(surface.view);
    this.isStale = true;
  }

  remove(): void {
    this.size = 0;
  }

  read(): Promise<Result> {
    return this.tessellator.read();
  }

  override dispose(): void {
    super.dispose();
    this.tessellator.dispose();
  }

  protected encodePasses(encoder: GPUCommandEncoder): void {
    this.tessellator.encode(encoder, this.view);
    this.surface.output = this.output;
    this.surface.firstDraw = 0;
  }

  protected async readReports(): Promise<() => void> {
    const settings = this.tessellator.resolved;
    const statistics = await this.tessellator.stats();
    return () => {
      const { loweredByDevice, triangles, growing, factorScale } = statistics.budget;
      if (loweredByDevice && !growing && factorScale < 1)
        this.host.warn(
          `The GPU has room for ${triangles} triangles only, so the tessellation's budget was lowered to that.`,
        );
      this.isStale ||= growing;
      this.surface.take(reportOf(statistics, settings));
    };
  }
}
