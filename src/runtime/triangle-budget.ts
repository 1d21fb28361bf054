import { checkNumber } from '../core/checks.ts';
import { numberSpecs } from '../core/settings/specs.ts';

/** @internal */
export interface Claimant {
  /** The triangles that it needs with no patch cut, and those that it last asked for. */
  readonly claim: { least: number; demand: number };
  allowance: number;
}

/** One budget for many meshes. Set it as each one's `budget`. */
export class TriangleBudget {
  private total = 0;
  /** Those that are drawn. */
  private readonly members = new Set<Claimant>();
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
    this.isStale = true;
  }

  /** @internal */
  setMember(claimant: Claimant, isMember: boolean): void {
    if (isMember) this.members.add(claimant);
    else this.members.delete(claimant);
    claimant.allowance = Infinity;
    this.isStale = true;
  }

  /** Each mesh keeps its own triangles, and the rest goes by what each last asked for. @internal */
  share(): void {
    if (!this.isStale) return;
    this.isStale = false;
    const claims = [...this.members].map((member) => {
      const { least, demand } = member.claim;
      return { member, least, wish: Math.max(demand - least, 1) };
    });
    const spare = Math.max(
      claims.reduce((left, { least }) => left - least, this.total),
      0,
    );
    const wishes = claims.reduce((sum, { wish }) => sum + wish, 0);
    // New shares make every mesh run again, so shares that already suit all are kept.
    const suits = claims.every(({ member, least, wish }) => member.allowance >= least + wish);
    if (suits && claims.reduce((sum, { member }) => sum + member.allowance, 0) <= this.total) return;
    for (const { member, least, wish } of claims)
      member.allowance = least + Math.floor((spare * wish) / wishes);
  }
}
