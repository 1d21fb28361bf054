// Shortens the names in the compute shaders, for the library's build. It needs no parser: a member, or a name declared
// outside functions, gets one replacement in all files. Any other gets one for each function, so shadowing stays as it was.

/** Includes, numbers and attributes come first, so that their letters are not taken for names. */
const TOKEN = /#include.*|\d[\w.]*|@builtin\(\w+\)|@\w+|(\.\s*)?([A-Za-z_]\w*)/g;
const DECLARED =
  /(?<=\b(?:fn|struct|alias|const|let|var(?:<[^>]*>)?) +)\w+|(?<!\bcase [\w, ]*)\b[A-Za-z]\w*(?=:)/g;
const FUNCTION = /(^(?:@.*\s)?fn (?:.*\}$|[^]*?^\}))/m;
const STRUCT = /^struct \w+ \{[^}]*\}/gm;
const MEMBER = /\w+(?=:)/g;
/** Swizzles, address spaces, access modes and the members of built-in functions' results. */
const PREDECLARED =
  /^([xyzw]{1,4}|[rgba]{1,4}|default|function|private|workgroup|uniform|storage|sampler|read|write|fract|whole|exp|exchanged)$/;
const LETTERS = [...'etnrisoaclufhdpmgvbykwxzjq'];
const CAPITALS = LETTERS.map((letter) => letter.toUpperCase());
const KEYWORDS = ['as', 'do', 'fn', 'if', 'of'];

const found = (texts, pattern) => new Set(texts.flatMap((text) => text.match(pattern) ?? []));

function* freeNames(firsts, taken) {
  const seconds = ['', ...LETTERS, ...'0123456789', ...CAPITALS];
  for (const second of seconds)
    for (const first of firsts) if (!taken.has(first + second)) yield first + second;
  throw new Error('The shaders have run out of short names.');
}

/** A member's name need differ only from those of the structs that it is in, so most get one letter. */
function shortMembers(shaders, isKept) {
  const structs = [...found(shaders, STRUCT)].map((struct) => struct.match(MEMBER));
  const short = new Map();
  for (const name of structs.toSorted((a, b) => b.length - a.length).flat()) {
    if (short.has(name) || isKept(name)) continue;
    const neighbours = structs.filter((members) => members.includes(name)).flat();
    const taken = new Set(neighbours.map((other) => short.get(other) ?? other));
    short.set(name, freeNames(CAPITALS, taken).next().value);
  }
  return short;
}

/**
 * Returns a function that shortens any of `shaders`, which must be formatted and without comments. The names of bindings
 * and overrides stay, since the host uses them, and so do all words in `outside`: other code that is linked with them.
 */
export function nameShortener(shaders, outside) {
  const outlines = shaders.map((text) =>
    text
      .replace(new RegExp(FUNCTION, 'gm'), (code) => /fn \w+/.exec(code)[0])
      .replace(STRUCT, (code) => /struct \w+/.exec(code)[0]),
  );
  const declared = found(outlines, DECLARED);
  const callable = found(shaders, /(?<=\b(?:fn|struct|alias) )\w+/g);
  const builtIn = [...found(shaders, /(?<![@\w])\w+(?=\()/g)].filter((name) => !callable.has(name));
  const forHost = found(shaders, /(?<=@binding.* var(?:<.*>)? |override )\w+/g);
  const inOutside = found(outside, /\w+/g);
  const isKept = (name) => inOutside.has(name) || PREDECLARED.test(name);

  const members = shortMembers(shaders, isKept);
  const globals = new Map();
  const free = freeNames(CAPITALS, found([...shaders, ...outside], /\w+/g));
  const isFree = (name) => !isKept(name) && !forHost.has(name) && !builtIn.includes(name);
  // No pass includes another, so the names that only one of them knows can be the same in each.
  const wordsOf = shaders.map((text) => found([text], /(?<![.\w])\w+/g));
  const inModules = new Set(
    wordsOf.flatMap((words, i) => (shaders[i].includes('@compute') ? [] : [...words])),
  );
  const isOfOnePass = (name) =>
    !inModules.has(name) && wordsOf.filter((words) => words.has(name)).length === 1;
  const reused = [];
  for (const outline of outlines) {
    const own = [...found([outline], DECLARED)].filter((name) => isFree(name) && isOfOnePass(name));
    own.forEach((name, i) => globals.set(name, (reused[i] ??= free.next().value)));
  }
  for (const name of declared) if (isFree(name) && !globals.has(name)) globals.set(name, free.next().value);

  const renamed = (text, locals) =>
    text.replace(TOKEN, (token, dot = '', name) =>
      name ? dot + ((dot ? members.get(name) : (locals?.get(name) ?? globals.get(name))) ?? name) : token,
    );
  const inFunction = (text) => {
    const own = [...found([text], DECLARED)].filter(
      (name) =>
        !declared.has(name) && !builtIn.includes(name) && (name.length < 3 || !PREDECLARED.test(name)),
    );
    const others = [...found([text], /(?<![.\w])\w+/g)].filter((name) => !own.includes(name));
    const names = freeNames(LETTERS, new Set([...others, ...KEYWORDS]));
    return renamed(text, new Map(own.map((name) => [name, names.next().value])));
  };
  // A dot marks a member's declaration as a member, until it is renamed.
  const outsideFunctions = (text) =>
    renamed(text.replace(STRUCT, (struct) => struct.replace(MEMBER, '.$&'))).replace(/\.(?=\w+:)/g, '');
  return (shader) =>
    shader
      .split(FUNCTION)
      .map((part, i) => (i % 2 ? inFunction(part) : outsideFunctions(part)))
      .join('');
}
