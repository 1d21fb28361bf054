// Shrinks the shaders that the library carries. What the host reads of them keeps its form.

const NAME = /(?<![\w.@])[A-Za-z_]\w*/g;
const FUNCTION = /\bfn \w+\(.*\}$|\bfn \w+\([^]*?^\}/gm;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

const namesIn = (text, pattern = NAME) => [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);
const withoutComments = (source) => source.replace(/\/\/.*/g, '').replace(/[ \t\r]+$/gm, '');

/** For any shader: without comments, indentation and empty lines. */
export const trimShader = (source) => withoutComments(source).replace(/^\s+/gm, '');

/** Gives each name a short one that is not `taken`. */
function shorten(names, taken, prefixes) {
  const free = prefixes.flatMap((prefix) => [...LETTERS].map((letter) => prefix + letter));
  const unused = free.filter((name) => !taken.has(name));
  return new Map([...new Set(names)].slice(0, unused.length).map((name, i) => [name, unused[i]]));
}

/** A variable is never called, so a call of that name is a built-in's. */
function withShortLocals(code, moduleNames) {
  const declared = [
    ...namesIn(code.slice(0, code.indexOf('{')), /(\w+):/g),
    ...namesIn(code, /\b(?:let|var|const) (\w+)/g),
  ];
  const locals = declared.filter((name) => !moduleNames.has(name));
  const taken = new Set(namesIn(code).filter((name) => !locals.includes(name)));
  const short = shorten(locals, taken, ['', 'q', 'z']);
  return code.replace(/@builtin\(\w+\)|(?<![\w.@])[A-Za-z_]\w*\b(?!\()/g, (name) => short.get(name) ?? name);
}

/** A space stays between two words, and between two operators. */
const tighten = (code) =>
  code
    .replace(/\s+/g, ' ')
    .replace(/ ?([(){}[\],;:]) ?/g, '$1')
    .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '')
    .replace(/,\)/g, ')');

/**
 * Minifies WGSL modules that are linked together. Names in `outside`, the text that refers to them from elsewhere,
 * are kept. So are includes, bindings, overrides and structs, which the host knows by name.
 */
export function minifyModules(sources, outside) {
  const modules = sources.map(withoutComments);
  const all = modules.join('\n');
  const own = namesIn(all, /^(?:fn|const|var<(?:private|workgroup)>) (\w+)/gm);
  const moduleNames = new Set([
    ...own,
    ...namesIn(all, /^(?:@.* var(?:<.*?>)?|override|struct|alias) (\w+)/gm),
  ]);
  const kept = new Set([
    'main',
    ...namesIn(outside),
    ...namesIn(all, /^\s+(\w+):/gm),
    ...namesIn(all, /^#.*/gm).flatMap((line) => namesIn(line)),
  ]);
  const short = shorten(
    own.filter((name) => !kept.has(name)),
    new Set(namesIn(all)),
    [...LETTERS.toUpperCase(), ...[...LETTERS.toUpperCase()].map((letter) => `${letter}_`)],
  );
  return modules.map((code) =>
    trimShader(
      code
        .replace(FUNCTION, (body) => tighten(withShortLocals(body, moduleNames)))
        .replace(NAME, (name) => short.get(name) ?? name),
    ),
  );
}
