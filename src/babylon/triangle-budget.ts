import { checkNumber } from '../core/checks.ts';
import { pokeFactor } from '../core/settings/resolve.ts';
import { numberSpecs } from '../core/settings/specs.ts';
import type { Runner } from './runners/runner.ts';

/** One budget for many meshes. Set it as each one's `budget`. */
export class TriangleBudget {
  private total = 0;
  /** Those that are drawn. */
  private readonly members = new Set<Runner>();
  /** @internal */
  isStale = true;

  constructor(maxTriangles: number) {
    this.maxTriangles = maxTriangles;
  }

  /** The sum never passes it, unless the meshes' own triangles already do. */
  get maxTriangles(): number {
    return this.total;
  }

  set maxTriangles(value: number) {
    this.total = Math.floor(checkNumber('maxTriangles', value, numberSpecs.maxTriangles));
    this.invalidate();
  }

  /** @internal */
  invalidate(): void {
    this.isStale = true;
  }

  /** @internal */
  setMember(runner: Runner, isMember: boolean): void {
    if (isMember === this.members.has(runner)) return;
    if (isMember) this.members.add(runner);
    else this.members.delete(runner);
    runner.allowance = Infinity;
    this.invalidate();
  }

  /** Each mesh keeps its own triangles, and the rest goes by what each last asked for. @internal */
  share(): void {
    if (!this.isStale) return;
    this.isStale = false;
    const claims = [...this.members].map((runner) => {
      const least = runner.mesh.patchCount * pokeFactor(runner.resolved);
      const demand = Math.min(runner.statistics?.budget.demand ?? 0, runner.resolved.maxTriangles);
      return { runner, least, wish: Math.max(demand - least, 1) };
    });
    const spare = Math.max(
      claims.reduce((left, { least }) => left - least, this.total),
      0,
    );
    const wishes = claims.reduce((sum, { wish }) => sum + wish, 0);
    // New shares make every mesh run again, so shares that already suit all are kept.
    const suits = claims.every(({ runner, least, wish }) => runner.allowance >= least + wish);
    if (suits && claims.reduce((sum, { runner }) => sum + runner.allowance, 0) <= this.total) return;
    for (const { runner, least, wish } of claims)
      runner.allowance = least + Math.floor((spare * wish) / wishes);
  }
}
