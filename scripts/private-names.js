// Gives a class's private members one letter each, for the library's build. An application's minifier cannot, since it
// does not know that they are private. `#` names would let it, but they break under proxies and cannot be destructured.
import { parse } from 'acorn';
import { transformSync } from 'esbuild';

const LETTERS = [...'ETNRISOACLUFHDPMGVBYKWXZJQ'];

function* nodesIn(node) {
  yield node;
  for (const child of Object.values(node).flat()) if (child?.type) yield* nodesIn(child);
}

/** The strings, and the names of properties of anything but `this`. */
function foreignNames(nodes) {
  const isThis = (node) => node?.type === 'ThisExpression';
  const own = new Set(nodes.filter(({ init }) => isThis(init)).flatMap(({ id }) => id.properties ?? []));
  return new Set(
    nodes.map((node) => {
      if (node.type === 'MemberExpression') return isThis(node.object) ? undefined : node.property.name;
      if (node.type === 'Property') return own.has(node) ? undefined : node.key.name;
      return node.type === 'Literal' ? node.value : undefined;
    }),
  );
}

/** `code` is `source` compiled. It stays as it is where a class inherits, since the letters could then clash. */
export function withShortPrivateNames(code, source) {
  const declared = source.match(/(?<=\bprivate (?:(?:static|readonly|async|get) )*)\w+(?=[?!:(<;]| =)/g);
  if (!declared) return code;
  const nodes = [...nodesIn(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }))];
  const classes = nodes.filter(({ body }) => body?.type === 'ClassBody');
  if (classes.some(({ superClass }) => superClass)) return code;
  const foreign = foreignNames(nodes).add('constructor');
  const used = classes.map(
    (each) => new Set([...nodesIn(each)].map(({ key, property }) => (key ?? property)?.name)),
  );
  const isOfOneClass = (name) => used.filter((names) => names.has(name)).length === 1;
  const letters = LETTERS.filter((letter) => !new RegExp(`\\.${letter}\\b`).test(code));
  const names = [...new Set(declared)]
    .filter((name) => !foreign.has(name) && isOfOneClass(name))
    .slice(0, letters.length);
  return transformSync(code, {
    mangleProps: new RegExp(`^(${names.join('|')})$`),
    mangleCache: Object.fromEntries(names.map((name, i) => [name, letters[i]])),
  }).code;
}
