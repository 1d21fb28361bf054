export default {
  testMatch: ['<rootDir>/tests/**/*.test.js'],
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.wgsl', '.glsl'],
  moduleFileExtensions: ['js', 'mjs', 'json', 'ts', 'tsx', 'wgsl', 'glsl'],
  transform: { '\\.(tsx?|js|wgsl|glsl)$': '<rootDir>/tests/support/transform.js' },
  modulePathIgnorePatterns: ['<rootDir>/.gpu', '<rootDir>/dist'],
  // A software adapter is slow.
  testTimeout: 360_000,
  maxWorkers: 1,
};
