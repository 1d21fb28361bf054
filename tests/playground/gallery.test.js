import { readdirSync } from 'node:fs';
import { gallery } from '../../src/editor/ui/gallery-entries.ts';
import { examples } from '../../src/editor/state/examples.ts';
import { modeNames } from '../../src/io/project/modes.ts';

const entries = Object.values(gallery).flat();

test('the gallery shows every mode and every example, each with two sentences', () => {
  expect(new Set(entries.map(({ mode }) => mode))).toEqual(new Set(modeNames));
  expect(new Set(entries.map(({ example }) => example))).toEqual(new Set(examples));
  for (const { description } of entries) expect(description.split(/(?<=\.) /)).toHaveLength(2);
});

test('each entry has its picture: node scripts/thumbnails.js makes those that are missing', () => {
  expect(
    readdirSync('assets/thumbnails')
      .map((name) => `thumbnails/${name}`)
      .sort(),
  ).toEqual(entries.map(({ thumbnail }) => thumbnail).sort());
});
