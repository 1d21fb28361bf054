import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import CopyPlugin from 'copy-webpack-plugin';
import { EsbuildPlugin } from 'esbuild-loader';
import HtmlPlugin from 'html-webpack-plugin';
import { codePaneAssets } from './scripts/code-pane-assets.js';
import { pageAssets } from './scripts/page-assets.js';

const root = fileURLToPath(new URL('.', import.meta.url));
const target = 'es2022';

// Babylon and its Inspector would fetch these from a CDN. src/editor/scene/local-assets.ts points them here.
const vendorFiles = [
  '@babylonjs/core/assets/Draco/draco.license',
  '@babylonjs/core/assets/Draco/draco_decoder_gltf.js',
  '@babylonjs/core/assets/Draco/draco_decoder_gltf.wasm',
  '@babylonjs/core/assets/Draco/draco_wasm_wrapper_gltf.js',
  '@babylonjs/core/assets/meshopt/meshopt.license',
  '@babylonjs/core/assets/meshopt/meshopt_decoder.js',
  'gif.js.optimized/dist/gif.worker.js',
];

// The Inspector can open these editors, which would be most of the bundle.
const unusedEditors = ['gui', 'node', 'node-geometry', 'node-particle', 'node-render-graph'];

export default (_environment, { mode }) => ({
  context: root,
  entry: './src/main.ts',
  output: {
    path: `${root}dist/editor`,
    filename: '[name].[contenthash:8].js',
    clean: true,
    compareBeforeEmit: false,
  },
  cache: {
    type: 'filesystem',
    cacheDirectory: `${root}.cache/webpack`,
    buildDependencies: { config: [import.meta.filename] },
  },
  devtool: mode === 'development' && 'cheap-module-source-map',
  resolve: {
    extensions: ['.ts', '.tsx', '.js'],
    alias: Object.fromEntries(unusedEditors.map((name) => [`@babylonjs/${name}-editor`, false])),
  },
  module: {
    rules: [
      { test: /\.inline\.ts$/, loader: `${root}scripts/inline-script.cjs` },
      { test: /(?<!\.inline)\.tsx?$/, loader: 'esbuild-loader', options: { target } },
      { test: /\.(wgsl|glsl)$/, loader: `${root}scripts/shader-module.js` },
      { test: /examples[\\/]programs\.js$/, loader: `${root}scripts/example-programs.js` },
      { test: /\.scene\.js$/, type: 'asset/source' },
      { test: /\.(env|glb)$/, type: 'asset/resource' },
    ],
  },
  plugins: [
    new HtmlPlugin({ template: 'public/index.html' }),
    codePaneAssets,
    pageAssets,
    new CopyPlugin({
      patterns: [
        { from: 'public', globOptions: { ignore: ['**/index.html'] } },
        { from: 'assets/thumbnails', to: 'thumbnails' },
        // These turn a script's GLSL into WGSL.
        ...['glslang', 'twgsl'].map((name) => ({
          from: `node_modules/@babylonjs/core/assets/${name}`,
          to: `vendor/${name}`,
          info: { minimized: true },
        })),
        ...vendorFiles.map((file) => ({
          from: createRequire(import.meta.url).resolve(file),
          to: 'vendor',
          info: { minimized: true },
        })),
      ],
    }),
  ],
  optimization: { minimizer: [new EsbuildPlugin({ target })] },
  performance: false,
  stats: 'minimal',
  devServer: {
    host: 'localhost',
    static: false,
    hot: false,
    client: { logging: 'warn', overlay: { errors: true, warnings: false, runtimeErrors: false } },
  },
});
