import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// The rules for imports are in .dependency-cruiser.js.

const underscoreMembers = [
  'MemberExpression > .property',
  'ObjectPattern > Property > .key',
  ':matches(MethodDefinition, PropertyDefinition) > .key',
].map((member) => ({
  selector: `${member}:matches([name=/^_/], [value=/^_/])`,
  message: "Babylon's underscore members change without notice. Use them only in src/babylon/compat.",
}));

export default typescript.config(
  { ignores: ['dist', '.cache', 'coverage'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['assets/examples/**', 'tests/fixtures/playground/**'],
    languageOptions: {
      globals: Object.fromEntries(
        ['BABYLON', 'BabylonTessellation', 'HavokPhysics', 'engine', 'canvas'].map((name) => [
          name,
          'readonly',
        ]),
      ),
    },
  },
  {
    // The Playground calls these, and lets a script assign to a name that it has not declared.
    files: ['tests/fixtures/playground/**'],
    languageOptions: { globals: { camera: 'writable' } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: '[cC]reateScene$' }] },
  },
  { files: ['tests/**'], languageOptions: { globals: globals.jest } },
  {
    files: ['src/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/core/**'],
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'navigator'] },
  },
  {
    files: ['src/**'],
    ignores: ['src/babylon/compat/**'],
    rules: { 'no-restricted-syntax': ['error', ...underscoreMembers] },
  },
);
