import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const layers = ['core', 'babylon', 'inspector', 'io', 'bench', 'editor'];
const userInterface = ['react', 'react/*', 'react-dom', '@fluentui/*', '@babylonjs/inspector'];

/** Lets a layer import only the layers listed, and none of the packages listed. */
function layer(name, allowed, packages = []) {
  const folders = layers.filter((other) => other !== name && !allowed.includes(other));
  const message = `src/${name} may import only: ${[name, ...allowed].join(', ')}.`;
  const patterns = [{ regex: `^(\\.\\./)+(${folders.join('|')})/`, message }];
  if (packages.length > 0) patterns.push({ group: packages, message });
  return { files: [`src/${name}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default typescript.config(
  { ignores: ['dist', '.gpu', '.cache', 'coverage'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['tests/**'], languageOptions: { globals: globals.jest } },
  {
    files: ['src/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/core/**'],
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'navigator'] },
  },
  layer('core', [], ['@babylonjs/*', ...userInterface]),
  layer('babylon', ['core'], userInterface),
  layer('inspector', ['babylon', 'core']),
  layer('io', ['core'], userInterface),
  layer('bench', ['core'], userInterface),
);
