// A `.inline.ts` module is imported as the text of its bundle, so that a worker needs no file of its own, and the
// library no bundler setup. This is a webpack loader; the library's build and the tests call `inline`.
const { resolve } = require('node:path');
const { buildSync } = require('esbuild');

function inline(path) {
  const options = { bundle: true, minify: true, write: false, metafile: true, target: 'es2022' };
  const { outputFiles, metafile } = buildSync({ entryPoints: [path], ...options });
  return {
    code: `export default ${JSON.stringify(outputFiles[0].text)};`,
    files: Object.keys(metafile.inputs).map((file) => resolve(file)),
  };
}

module.exports = function loader() {
  const { code, files } = inline(this.resourcePath);
  for (const file of files) this.addDependency(file);
  return code;
};
module.exports.inline = inline;
