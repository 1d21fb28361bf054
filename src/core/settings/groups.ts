/**
 * Material groups with equal displacements make one *part*. Parts are numbered from the least displaced up, and where
 * two meet, the lower holds the border.
 */
import { checkKeys, checkObject, refuse } from '../checks.ts';
import type { Displacement, Settings } from '../types.ts';
import { renaming } from './layers.ts';
import { sameSettings } from './same-settings.ts';

/** Each is a run of the vertex pass: a group's own map, a layer or a tile. */
const MAX_MAPS = 256;

export interface ResolvedGroup<Resolved> {
  displacement?: Resolved;
  part: number;
}

type Scaled = { scale: number; layers?: { scale: number }[] };

const sizeOf = (displacement?: Scaled): number =>
  displacement
    ? Math.max(...(displacement.layers ?? [displacement]).map(({ scale }) => Math.abs(scale)))
    : -1;

/** Where all groups come out alike, the result is their displacement, and no groups. */
export function resolveGroups<Resolved extends Scaled>(
  { groups, displacement: given }: Settings,
  resolve: (given: Displacement) => Resolved,
  groupCount?: number,
): { displacement?: Resolved; groups?: ResolvedGroup<Resolved>[] } {
  const displacement = given ? resolve(given) : undefined;
  if (groups && !Array.isArray(groups))
    refuse('groups', 'is not a list', 'Pass [{ displacement }, {}], with an entry for each material group');
  if (groups && groups.length !== (groupCount ?? groups.length))
    refuse(
      'groups',
      `has ${groups.length} entries`,
      `Pass one for each material group, ${groupCount} in all`,
    );

  const parts: (Resolved | undefined)[] = [];
  let maps = 0;
  const ofGroups = Array.from(groups || [undefined], (group, index) => {
    let own = displacement;
    if (group !== undefined && group !== null) {
      const field = `groups[${index}]`;
      checkObject(field, group, '{ displacement }, {} for none, or undefined for that of the settings');
      checkKeys(`${field}.`, group, ['displacement']);
      own = renaming('displacement', `${field}.displacement`, () =>
        group.displacement ? resolve(group.displacement) : undefined,
      );
    }
    const known = parts.findIndex((part) => sameSettings(part, own));
    if (known >= 0) return parts[known];
    maps += own ? (own.layers?.length ?? 1) : 0;
    if (maps > MAX_MAPS)
      refuse(groups ? 'groups' : 'displacement', 'has too many maps and tiles', `Use at most ${MAX_MAPS}`);
    parts.push(own);
    return own;
  });
  if (parts.length < 2) return { displacement: parts[0], groups: undefined };
  // A sort would put `undefined` last.
  const ranked = [...parts.keys()]
    .sort((a, b) => sizeOf(parts[a]) - sizeOf(parts[b]))
    .map((index) => parts[index]);
  return { displacement, groups: ofGroups.map((own) => ({ displacement: own, part: ranked.indexOf(own) })) };
}

/** Each part's displacement, in order. Without groups, the mesh is one part. */
export function partsOf<Resolved>(settings: {
  displacement?: Resolved;
  groups?: ResolvedGroup<Resolved>[];
}): (Resolved | undefined)[] {
  if (!settings.groups) return [settings.displacement];
  const parts: (Resolved | undefined)[] = [];
  for (const { part, displacement } of settings.groups) parts[part] = displacement;
  return parts;
}
