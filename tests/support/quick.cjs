// The jest filter behind `npm run test:quick`: it leaves out the files that start a browser or build the package.
const { readFileSync } = require('node:fs');

const isSlow = (path) =>
  /\/((use-|build-)editor|plain-page)\.js'|'playwright-core'/.test(readFileSync(path, 'utf8'));

module.exports = async (paths) => ({ filtered: paths.filter((path) => !isSlow(path)) });
module.exports.isSlow = isSlow;
