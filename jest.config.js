export default {
  testMatch: ['<rootDir>/tests/**/*.test.js'],
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.wgsl', '.glsl'],
  moduleFileExtensions: ['js', 'mjs', 'json', 'ts', 'tsx', 'wgsl', 'glsl'],
  transform: { '\\.(tsx?|wgsl|glsl)$': '<rootDir>/tests/support/transform.js' },
  modulePathIgnorePatterns: ['<rootDir>/.gpu', '<rootDir>/dist'],
  // Looking up a global is slow in jest's sandbox, and the CPU tessellator does it in its inner loops.
  sandboxInjectedGlobals: ['Math', 'Number'],
  // A software adapter is slow, and already uses every core.
  testTimeout: 180_000,
  maxWorkers: 1,
};
