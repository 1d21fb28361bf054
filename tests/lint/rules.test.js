import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Runs a linter with the project's rules on a folder that holds only these files, and returns its JSON report. */
function lint(files, command, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), 'lint-'));
  try {
    for (const [path, code] of files) {
      mkdirSync(dirname(join(cwd, 'src', path)), { recursive: true });
      writeFileSync(join(cwd, 'src', path), code);
    }
    const run = spawnSync(process.execPath, [resolve(command), 'src', ...flags], { cwd, encoding: 'utf8' });
    expect(run.stderr).toBe('');
    return JSON.parse(run.stdout);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test('each rule for imports refuses what it should, and nothing else', () => {
  const folders = ['core/cpu', 'core/gpu', 'core', 'io', 'model', 'runtime', 'babylon', 'editor', 'misc'];
  const files = [
    ...folders.map((folder) => [`${folder}/leaf.ts`, 'export type Leaf = 1;']),
    ['core/a.ts', "import type { B } from './b.ts';", 'no-circle'],
    ['core/b.ts', "import './a.ts';"],
    ['core/up.ts', "import type { Leaf } from '../model/leaf.ts';", 'layers'],
    ['model/up.ts', "export * from '../io/leaf.ts';", 'layers'],
    ['runtime/up.ts', "import('../babylon/leaf.ts');", 'layers'],
    ['inspector/up.ts', "import '../editor/leaf.ts';", 'layers'],
    ['main.ts', "import './misc/leaf.ts';", 'known-layer'],
    ['core/gpu/across.ts', "import '../cpu/leaf.ts';", 'gpu-cpu-apart'],
    ['core/cpu/across.ts', "import '../gpu/leaf.ts';", 'gpu-cpu-apart'],
    ['core/cpu/within.ts', "import './leaf.ts'; import '../leaf.ts';"],
    ...['core', 'model', 'io', 'runtime'].map((folder) => [
      `${folder}/engine.ts`,
      "import type { Scene } from '@babylonjs/core/scene.js';",
      'no-engine',
    ]),
    ['babylon/eager.ts', "import '../io/leaf.ts';", 'io-on-demand'],
    ['babylon/lazy.ts', "import('../io/leaf.ts'); import '../runtime/leaf.ts';"],
    ['babylon/types.ts', "export type Leaf = typeof import('../io/leaf.ts');"],
    ['babylon/pane.ts', "import 'react';", 'no-user-interface'],
    ['editor/down.ts', "import '../babylon/leaf.ts'; import '../io/leaf.ts'; import 'react';"],
  ];
  const command = 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs';
  const { summary } = lint(files, command, '--config', resolve('.dependency-cruiser.js'), '-T', 'json');
  expect(summary.violations.map(({ from, rule }) => `${from} ${rule.name} ${rule.severity}`).sort()).toEqual(
    files.flatMap(([path, , rule]) => (rule ? `src/${path} ${rule} error` : [])).sort(),
  );
});

test('underscore members are refused outside src/babylon/compat', () => {
  const code = `export const a = mesh._geometry;
    export const b = mesh['_geometry'];
    export const { _geometry } = mesh;
    export class C extends Mesh { _draw() {} }
    export const allowed = mesh.geometry.map((_, i) => i);`;
  const files = ['babylon/compat/a.js', 'babylon/mesh/a.js', 'editor/a.js'].map((path) => [path, code]);
  const reports = lint(
    files,
    'node_modules/eslint/bin/eslint.js',
    '-c',
    resolve('eslint.config.js'),
    '-f',
    'json',
  );
  const refusedLines = reports.map(({ messages }) => [
    ...new Set(messages.filter(({ ruleId }) => ruleId === 'no-restricted-syntax').map(({ line }) => line)),
  ]);
  expect(refusedLines).toEqual([[], [1, 2, 3, 4], [1, 2, 3, 4]]);
});
