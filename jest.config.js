export default {
  testMatch: ['<rootDir>/tests/**/*.test.js'],
  testEnvironment: '<rootDir>/tests/support/environment.js',
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.wgsl', '.glsl'],
  moduleFileExtensions: ['js', 'mjs', 'json', 'ts', 'tsx', 'wgsl', 'glsl'],
  transform: { '\\.(tsx?|js|wgsl|glsl)$': '<rootDir>/tests/support/transform.js' },
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  // A software adapter is slow.
  testTimeout: 360_000,
  maxWorkers: 1,
};
