// The rules for imports, which `npm run lint` checks. Imports of types count too.

/** Each folder of src, and the others that it may import. */
const layers = {
  core: [],
  model: ['core'],
  io: ['model', 'core'],
  cli: ['io', 'model', 'core'],
  runtime: ['core'],
  babylon: ['runtime', 'core', 'io'],
  inspector: ['babylon', 'runtime', 'core'],
  bench: ['babylon', 'runtime', 'io', 'model', 'core'],
  editor: ['inspector', 'babylon', 'runtime', 'io', 'model', 'core', 'bench'],
};

const folders = (...names) => `^src/(${names.join('|')})/`;
const packages = (...names) => `(^|node_modules/)(${names.join('|')})(/|$)`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from: { path: from }, to });

export default {
  forbidden: [
    forbid('no-circle', 'Move what these files share into a file of its own.', '^src/', { circular: true }),
    ...Object.entries(layers).map(([name, allowed]) =>
      forbid('layers', `src/${name} may import only ${[name, ...allowed].join(', ')}.`, folders(name), {
        path: '^src/',
        pathNot: folders(name, ...allowed),
      }),
    ),
    forbid('known-layer', 'Add the folder to the layers in .dependency-cruiser.js.', '^src/', {
      path: '^src/[^/]+/',
      pathNot: folders(...Object.keys(layers)),
    }),
    forbid(
      'io-on-demand',
      'Use import(), so that a page downloads only the readers it uses.',
      folders('babylon'),
      {
        path: folders('io'),
        dynamic: false,
        dependencyTypesNot: ['type-only', 'type-import'],
      },
    ),
    forbid('gpu-cpu-apart', 'Move what the two share to a folder beside them.', '^src/core/(gpu|cpu)/', {
      path: folders('core/gpu', 'core/cpu'),
      pathNot: '^src/core/$1/',
    }),
    forbid(
      'no-engine',
      'This layer runs without Babylon.',
      folders('core', 'model', 'io', 'runtime', 'cli'),
      {
        path: packages('@babylonjs', 'babylonjs'),
      },
    ),
    forbid(
      'no-user-interface',
      'Only the Inspector pane and the editor have one.',
      '^src/(?!inspector/|editor/)',
      {
        path: packages('(@types/)?react(-dom)?', '@fluentui', '@babylonjs/inspector'),
      },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    skipAnalysisNotInRules: true,
  },
};
