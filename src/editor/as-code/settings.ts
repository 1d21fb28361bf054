/** A mesh's settings, as few as give the same surface, and how they differ from a script's. */
import { isFollowed } from '../../babylon/textures/is-followed.ts';
import { channelsOf, withMaps } from '../../core/settings/maps.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { Settings } from '../../core/types.ts';
import { copied } from '../state/scripted-settings.ts';

type Fields = Record<string, unknown>;

/** These fields of a group change, and its others stay. One that is `undefined` goes. */
export class Changes {
  constructor(readonly fields: Fields) {}
}

/** They stand for textures, which only a scene can resolve. */
const blanks = {
  1: { width: 1, height: 1, data: new Float32Array(1) },
  4: { width: 1, height: 1, data: new Float32Array(4) },
};

function withoutUsualParameters(hooks: Settings['hooks']): Settings['hooks'] {
  if (!hooks) return undefined;
  const { program, parameters = {}, textures = {} } = hooks;
  const own = Object.entries(parameters).filter(
    ([name, value]) => !program.parameters.some((one) => one.name === name && one.default === value),
  );
  return {
    program,
    parameters: own.length > 0 ? Object.fromEntries(own) : undefined,
    textures: Object.keys(textures).length > 0 ? textures : undefined,
  };
}

/** Drops each field whose absence changes nothing. */
export function withoutDefaults(given: Settings): Settings {
  const settings = { ...copied(given), hooks: undefined, groups: undefined };
  // Any mesh with this many factors will do: a quad has six, and a triangle four.
  const factors = 'factors' in given.density ? given.density.factors.length : 4;
  const quadCount = (factors % 4) / 2;
  const counts = { patchCount: (factors + 2 * quadCount) / 4, quadCount };
  const resolved = (): unknown =>
    resolveSettings(
      withMaps(settings, (map, field, owner) =>
        isFollowed(map, field) ? blanks[channelsOf(field, owner)] : map,
      ),
      counts,
    );
  const wanted = resolved();
  const isSame = (): boolean => {
    try {
      return sameSettings(resolved(), wanted);
    } catch {
      return false;
    }
  };
  for (const group of [settings, settings.displacement ?? {}] as Fields[]) {
    for (const [key, value] of Object.entries(group)) {
      // Its default depends on the mesh and the map.
      if (key === 'wrap') continue;
      group[key] = undefined;
      if (!isSame()) group[key] = value;
    }
  }
  const groups = given.groups?.map(
    (group) => group && { displacement: withoutDefaults({ density: given.density, ...group }).displacement },
  );
  return { ...settings, groups, hooks: withoutUsualParameters(given.hooks) };
}

/** `brief` is `wanted` without its defaults. */
function changedFields(given: Fields, wanted: Fields, brief: Fields): Fields {
  const isKept = (key: string): boolean =>
    [wanted, brief].some((other) => sameSettings({ [key]: given[key] }, { [key]: other[key] }));
  const keys = Object.keys({ ...given, ...wanted }).filter((key) => !isKept(key));
  return Object.fromEntries(keys.map((key) => [key, brief[key]]));
}

/** What makes `given` into `wanted`. Its displacement and its hooks may be `Changes`. */
export function changesFrom(given: Settings, wanted: Settings): Fields {
  if (wanted.hooks && wanted.hooks.program.source === given.hooks?.program.source)
    wanted = { ...wanted, hooks: { ...wanted.hooks, program: given.hooks.program } };
  const versions = [given, wanted, withoutDefaults(wanted)] as unknown as [Fields, Fields, Fields];
  const changes = changedFields(...versions);
  for (const key of ['displacement', 'hooks']) {
    if (!changes[key] || !versions[0][key]) continue;
    const fields = changedFields(...(versions.map((version) => version[key]) as typeof versions));
    if (Object.keys(fields).length > 0) changes[key] = new Changes(fields);
    else delete changes[key];
  }
  return changes;
}

/** Whether it holds no map, array or program, and so can be written where it is used. */
export const isPlain = (value: unknown): boolean =>
  typeof value !== 'object' ||
  value === null ||
  ([Object, Array, Changes].includes(value.constructor as never) && Object.values(value).every(isPlain));
