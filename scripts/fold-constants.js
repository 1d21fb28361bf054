// Bundlers split code by module. One number imported from the CPU tessellator or the shaders would make a page download
// them both, although its engine runs only one.
import { posix } from 'node:path';

const IMPORT = /^import \{([\sA-Z_,]+)\} from "(\.[^"]+)\.js";$/gm;

/** Replaces each import of nothing but plain numbers with the numbers. `modules` has compiled code by source path. */
export function foldConstants(path, modules) {
  return modules.get(path).replace(IMPORT, (statement, list, from) => {
    const exporter = modules.get(`${posix.join(posix.dirname(path), from)}.ts`) ?? '';
    const declarations = list
      .match(/\w+/g)
      .map((name) => new RegExp(`^const ${name} = [\\d.e-]+;$`, 'm').exec(exporter)?.[0]);
    return declarations.every(Boolean) ? declarations.join('\n') : statement;
  });
}
