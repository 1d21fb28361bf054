// What version 0.1.0 offered. More may be added, and nothing here may go.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { examples } from '../../src/editor/state/examples.ts';
import { readUrl } from '../../src/editor/project/url.ts';
import { loadProgram, namesIn } from './names.js';

describe('exports', () => {
  const PROGRAM = 'tests/released/program.ts';
  const program = loadProgram(PROGRAM);

  test('every name is still there', () => {
    const present = namesIn(program, 'tests/released/entries.ts');
    const released = readFileSync('tests/released/names.txt', 'utf8').trim().split('\n');
    expect(released.filter((name) => !present.has(name))).toEqual([]);
  });

  test('a program that uses the released signatures compiles', () => {
    const problems = program.getSemanticDiagnostics(program.getSourceFile(PROGRAM));
    expect(ts.formatDiagnostics(problems, ts.createCompilerHost({}))).toBe('');
  });
});

test.each([
  [['--help'], 0, 'stdout', '--port'],
  [['-h'], 0, 'stdout', '--port'],
  [['--port', '70000'], 1, 'stderr', '0 to 65535'],
  [['-p', '70000'], 1, 'stderr', '0 to 65535'],
])('the command understands %j', (flags, status, stream, text) => {
  const run = spawnSync(process.execPath, ['bin/babylon-tessellation.js', ...flags], { encoding: 'utf8' });
  expect(run).toMatchObject({ status, [stream]: expect.stringContaining(text) });
});

const MODES =
  'normal-map parallax steep-parallax parallax-occlusion vertex-only fixed distance edge adaptive phong pn local poke';

test.each([
  [
    'example',
    'cobblestones rock terrain mountains low-poly star snow tentacle fur ocean planet',
    (example) => ({ example }),
  ],
  ['mode', MODES, (mode) => ({ mode })],
  ['compare', MODES, (comparedMode) => ({ view: { comparedMode, split: true } })],
  ['view', 'shaded wireframe factors normals gradient', (debugView) => ({ view: { debugView } })],
  ['code', 'scene shader hidden', (code) => ({ code })],
  ['quality', 'low high', (quality) => ({ quality })],
])('the URL parameter %s takes its released values', (key, values, choice) => {
  const names = examples.map(({ name }) => name);
  for (const value of values.split(' '))
    expect(readUrl(`?${key}=${value}`, names)).toMatchObject({ ...choice(value), warnings: [] });
});
