import { capacityOf, nodesInside, roomWithin, type TileState } from '../../core/borders/rules.ts';
import { Tile } from '../../core/borders/tile.ts';
import { Tiling, type Border, type Side, type TilingChanges } from '../../core/borders/tiling.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { sameNumbers } from '../../core/settings/same-settings.ts';
import { NO_RESERVE, type Reserve, type Surface } from '../surface.ts';

// A list of samples grows once it is this full, so that it rarely overflows.
const CROWDED = 0.75;
const NEVER = 0xffffffff;

export interface Member extends TileState {
  surface: Surface;
  tile: Tile;
  reserve: Reserve;
  /** The budget that `reserve` is a part of. */
  budget: number;
}

export interface Changes extends TilingChanges {
  gone: Member[];
  moved: Member[];
  /** Those whose sides or settings are new. */
  reshaped: Set<Member>;
  /** The borders that are new, or have a side with a new capacity. */
  resized: Set<Border>;
  /** Those whose sides or room are new. */
  budgeted: Set<Member>;
}

/** The surfaces that have joined one `SharedBorders`: where they meet, and how much each keeps free for the others. */
export class Members {
  readonly bySurface = new Map<Surface, Member>();
  private readonly byTile = new Map<Tile, Member>();
  private readonly tiling: Tiling;
  private readonly growths = new WeakMap<Side, number>();
  private readonly grown = new Set<Member>();

  constructor(
    tolerance: number | undefined,
    private readonly meshOf = (surface: Surface): PreparedMesh => surface.mesh,
  ) {
    this.tiling = new Tiling(tolerance);
  }

  /** Whether another frame would neither grow a list, nor find that a neighbour of the surface has changed or gone. */
  isSettled(surface?: Surface): boolean {
    const member = surface && this.bySurface.get(surface);
    const around = this.along(this.bordersAround(member ? [member] : []));
    return this.grown.size === 0 && [...around].every(({ surface }) => surface.change === 'none');
  }

  of({ tile }: { tile: Tile }): Member {
    return this.byTile.get(tile)!;
  }

  /** Gives a side more room for samples, from the next `follow` on. */
  grow(side: Side): void {
    this.growths.set(side, 4 * (this.growths.get(side) ?? 1));
    this.grown.add(this.of(side));
  }

  /** The borders whose points follow from these members' samples. */
  bordersAround(members: Iterable<Member>): Set<Border> {
    const borders = new Set<Border>();
    for (const { sides } of members)
      for (const { border } of sides.keys()) for (const related of border.related) borders.add(related);
    return borders;
  }

  along(borders: Iterable<Border>): Set<Member> {
    const members = new Set<Member>();
    for (const { sides } of borders) for (const side of sides) members.add(this.of(side));
    return members;
  }

  /** Takes all its surfaces, in every frame. One whose reserve changes is marked to run again. */
  follow(surfaces: Surface[]): Changes {
    const present = new Set(surfaces);
    const gone = [...this.bySurface.values()].filter(
      ({ surface, tile }) => !present.has(surface) || this.meshOf(surface) !== tile.mesh,
    );
    for (const member of gone) this.remove(member);
    const members = surfaces.map((surface) => this.bySurface.get(surface) ?? this.add(surface));
    const moved = members.filter(({ surface, tile }) => !sameNumbers(surface.joint!.world, tile.world));
    const worlds = new Map<Tile, ArrayLike<number> | undefined>(gone.map(({ tile }) => [tile, undefined]));
    for (const { tile, surface } of moved) worlds.set(tile, surface.joint!.world);
    const changes: Changes = {
      ...this.tiling.update(worlds),
      gone,
      moved,
      reshaped: new Set(),
      resized: new Set(),
      budgeted: new Set(),
    };
    for (const { tile, other, gap } of changes.misses) {
      const [own, theirs] = [tile, other].map((tile) => this.of({ tile }).surface.joint!);
      own.warn(
        `is not joined where its edge misses that of "${theirs.name}" by a hair`,
        `, ${gap.toPrecision(2)} units. Move it, or give its SharedBorders a larger tolerance`,
      );
    }

    for (const member of members)
      if (
        changes.tiles.has(member.tile) ||
        member.settings !== member.surface.settings ||
        this.grown.has(member)
      )
        this.reshape(member, changes);
    this.grown.clear();
    const touched = this.along(changes.resized);
    for (const member of members) {
      const budget = Math.min(member.settings.maxTriangles, member.surface.allowance);
      if (budget !== member.budget || touched.has(member) || changes.reshaped.has(member))
        this.shareRoom(member, budget, changes);
    }
    return changes;
  }

  private add(surface: Surface): Member {
    const tile = new Tile(this.meshOf(surface));
    const member = {
      surface,
      tile,
      settings: surface.settings,
      sides: new Map(),
      reserve: NO_RESERVE,
      budget: NaN,
    };
    this.bySurface.set(surface, member);
    this.byTile.set(tile, member);
    return member;
  }

  private remove({ surface, tile, reserve }: Member): void {
    this.bySurface.delete(surface);
    this.byTile.delete(tile);
    // It may have joined other borders by now.
    if (surface.reserve === reserve) surface.reserve = NO_RESERVE;
    surface.change = 'more';
  }

  private reshape(member: Member, { reshaped, resized }: Changes): void {
    const [before, { settings }] = [member.sides, member.surface];
    member.settings = settings;
    member.sides = new Map();
    for (const side of this.tiling.sidesOf(member.tile)) {
      const growth = this.growths.get(side) ?? 1;
      const capacity = capacityOf(side, settings, growth);
      const crowded =
        capacity < capacityOf(side, settings, Infinity) ? Math.floor(CROWDED * capacity) : NEVER;
      member.sides.set(side, { capacity, crowded, room: 0 });
      if (capacity !== before.get(side)?.capacity) resized.add(side.border);
    }
    reshaped.add(member);
  }

  private shareRoom(member: Member, budget: number, { budgeted, reshaped }: Changes): void {
    const { surface, sides, tile } = member;
    const least = [...sides.keys()].reduce((sum, side) => sum + nodesInside(side), 0);
    const [share, mostShare] = [budget, member.settings.maxTriangles].map((triangles) =>
      Math.floor(roomWithin(triangles - tile.mesh.patchCount - least) / sides.size),
    );
    const reserve = { least, room: least, spare: least };
    let isSame = true;
    for (const [side, state] of sides) {
      const others = side.border.sides.filter((other) => other !== side);
      const most =
        others.length * Math.max(...others.map((other) => this.of(other).sides.get(other)!.capacity));
      isSame &&= state.room === Math.min(most, share);
      state.room = Math.min(most, share);
      reserve.room += state.room;
      reserve.spare += Math.min(most, mostShare);
    }
    isSame &&= reserve.spare === member.reserve.spare;
    if (reserve.room !== surface.reserve.room || reserve.spare !== surface.reserve.spare)
      surface.change = 'more';
    member.budget = budget;
    // A shared budget gives new shares in most frames, and few of them change the room.
    if (isSame && !reshaped.has(member)) return;
    surface.reserve = member.reserve = reserve;
    budgeted.add(member);
  }
}
