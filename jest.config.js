export default {
  testMatch: ['<rootDir>/tests/**/*.test.js'],
  testEnvironment: '<rootDir>/tests/support/environment.js',
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.wgsl', '.glsl'],
  moduleFileExtensions: ['js', 'mjs', 'json', 'ts', 'tsx', 'wgsl', 'glsl'],
  transform: {
    'examples/programs\\.js$': '<rootDir>/tests/support/transform-programs.js',
    '\\.(tsx?|js|wgsl|glsl)$': '<rootDir>/tests/support/transform.js',
  },
  testSequencer: '<rootDir>/tests/support/sequencer.js',
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.cache/package-'],
  // A software adapter is slow.
  testTimeout: 360_000,
  maxWorkers: 1,
  // Node never frees the modules of a finished test file, so a worker ends with over a gigabyte. Releasing that takes
  // longer than jest's half a second, after which it would report a leak.
  workerGracefulExitTimeout: 10_000,
};
