// The examples' texts. Making them is asynchronous, and takes a second or two, so a process does it once.
import { createHash } from 'node:crypto';

let made;
const codeOf = (path) =>
  (made ??= import('../../scripts/example-programs.js').then(
    async (m) => (await m.programsModule(path)).code,
  ));

export default {
  processAsync: async (_, path) => ({ code: await codeOf(path) }),
  getCacheKeyAsync: async (_, path) =>
    createHash('sha1')
      .update(await codeOf(path))
      .digest('hex'),
};
