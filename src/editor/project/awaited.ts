/** A link carries no files. Its document lists them, and each takes its place when the reader opens it. */
import { listNames, MOST_UNUSED_NAMES } from '../../io/file-roles.ts';
import type { Slot } from '../../io/images/slots.ts';
import type { AwaitedFile } from '../../io/project/document.ts';
import type { Project, StoredDocument } from '../../io/project/format.ts';
import { imagesIn, setsOf, slotsAt } from '../../io/project/map-choices.ts';

export const isOfModel = ({ slot }: AwaitedFile): boolean => slot === undefined;

/** The user may have filled a slot with another image since. */
export const stillAwaited = ({ awaited = [], maps = {} }: StoredDocument): AwaitedFile[] =>
  awaited.filter((file) => !file.slot || !slotsAt(maps, file)[file.slot]);

/** The project's document, with its model and its maps awaited. Links of earlier versions lack the files' sizes. */
export function withFilesAwaited({ document, model, images }: Project): StoredDocument {
  const awaited = [
    ...model.map(({ name, size }): AwaitedFile => ({ name, size })),
    ...stillAwaited(document),
    ...setsOf(document.maps).flatMap(({ slots, ...place }) =>
      Object.entries(slots).map(([slot, name]) => ({
        // A second image of one name has a number after its extension.
        name: name.replace(/ \(\d+\)$/, ''),
        size: images.get(name)?.size,
        slot: slot as Slot,
        ...place,
      })),
    ),
  ];
  if (document.model !== undefined && !awaited.some(isOfModel)) awaited.unshift({ name: document.model });
  // `completed` takes a project with images, and without this choice, for one that is older than the choice.
  const older = imagesIn(document.maps).length > 0 && { keepProportions: false };
  const maps = { ...older, ...document.maps, slots: {}, sets: undefined };
  return { ...document, maps, awaited: awaited.length > 0 ? awaited : undefined };
}

/** The file for each awaited one that is among `files`. Its size tells apart two of one name. */
export function matchFiles(awaited: AwaitedFile[], files: File[]): Map<AwaitedFile, File> {
  // macOS stores an accent apart from its letter.
  const keyOf = ({ name }: AwaitedFile): string => name.normalize().toLowerCase();
  const isExactly = (wanted: AwaitedFile, file: File): boolean =>
    keyOf(wanted) === keyOf(file) && wanted.size === file.size;
  const others = files.filter((file) => !awaited.some((wanted) => isExactly(wanted, file)));
  return new Map(
    awaited.flatMap((wanted) => {
      const file =
        files.find((file) => isExactly(wanted, file)) ?? others.find((file) => keyOf(file) === keyOf(wanted));
      return file ? [[wanted, file] as const] : [];
    }),
  );
}

/** One file may fill several slots. */
export function listAwaited(awaited: AwaitedFile[]): string {
  const files = new Map(awaited.map((file) => [`${file.size} ${file.name}`, file]));
  return listNames([...files.values()], MOST_UNUSED_NAMES);
}

/** What to tell the reader, if any file is yet to come. */
export function awaitedNotice(document: StoredDocument): string[] {
  const awaited = stillAwaited(document);
  if (awaited.length === 0) return [];
  return [
    `This link was made with ${listAwaited(awaited)}, which it cannot carry. Use Open to see it whole.`,
  ];
}
