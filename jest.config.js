export default {
  testMatch: ['<rootDir>/tests/**/*.test.js'],
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.wgsl'],
  moduleFileExtensions: ['js', 'mjs', 'json', 'ts', 'tsx', 'wgsl'],
  transform: { '\\.(tsx?|wgsl)$': '<rootDir>/tests/support/transform.js' },
  modulePathIgnorePatterns: ['<rootDir>/.gpu', '<rootDir>/dist'],
  // A software adapter is slow, and already uses every core.
  testTimeout: 180_000,
  maxWorkers: 1,
};
