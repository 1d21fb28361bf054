// Turns assets/examples/programs.js into a module that holds each example's text: for webpack, esbuild and jest alike.
// A text is a Playground program, so it imports nothing. What its source imports from the editor is appended to it as
// plain JavaScript, and what that imports from Babylon or the library becomes a member of their globals.
import { readFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { parse } from 'acorn';
import { format } from 'prettier';
import { transform } from 'sucrase';

/** The code pane's. */
const COLUMNS = 64;
const GLOBALS = [
  [/^@babylonjs\//, 'BABYLON'],
  [/\/babylon\/index\.ts$/, 'BabylonTessellation'],
];

const DIVIDER = {
  names: [],
  text: `// ${'-'.repeat(COLUMNS - 3)}
// The rest is ordinary Babylon: maps, shapes, camera and sky.
// Your own scene needs none of it to tessellate a mesh.`,
};

const globalFor = (specifier) => GLOBALS.find(([pattern]) => pattern.test(specifier))?.[1];

const namesIn = (node) =>
  (node.declarations ?? node.elements ?? node.properties)?.flatMap(namesIn) ??
  (node.type === 'Identifier' ? [node.name] : namesIn(node.id ?? node.value));

/** A statement `uses` the names in it that are not members of something. A comment belongs to the statement right below it. */
function readModule(code) {
  const tokens = [];
  const { body } = parse(code, { ecmaVersion: 'latest', sourceType: 'module', onToken: tokens });
  const words = tokens.filter(
    ({ type }, i) => type.label === 'name' && !/^\??\.$/.test(tokens[i - 1]?.type.label),
  );
  const lineEnd = ({ end }) => `${code}\n`.indexOf('\n', end);
  const imports = new Map();
  const statements = body.flatMap((node, index) => {
    if (node.type === 'ImportDeclaration') {
      for (const { local } of node.specifiers) imports.set(local.name, node.source.value);
      return [];
    }
    const { declaration = node } = node;
    const comment = code
      .slice(index && lineEnd(body[index - 1]), node.start)
      .split('\n\n')
      .at(-1);
    return {
      names: node.type === 'ExportDefaultDeclaration' ? [] : namesIn(declaration),
      text: (comment + code.slice(declaration.start, lineEnd(node))).trimStart(),
      uses: words.filter(({ start }) => start > node.start && start < node.end),
    };
  });
  return { imports, statements };
}

/** Prettier leaves comments as wide as they are. */
function wrapComments(code) {
  return code.replace(/^( *)(\/\*\*[^]*?\*\/|\/\/.*(?:\n *\/\/.*)*)/gm, (_, indent, comment) => {
    const text = comment.replace(/^ *(\/\*\*|\/\/|\*(?!\/))|\*\/$/gm, '').replace(/\s+/g, ' ');
    const lines = text.match(new RegExp(`\\S.{0,${COLUMNS - indent.length - 4}}(?= |$)`, 'g'));
    return lines.map((line) => `${indent}// ${line.trim()}`).join('\n');
  });
}

async function compileHelper(source) {
  const { code } = transform(source, { transforms: ['typescript'], disableESTransforms: true });
  const { imports, statements } = readModule(code);
  const words = statements.flatMap(({ uses }) => uses);
  const onGlobals = words.reduceRight((text, { start, value }) => {
    const owner = imports.has(value) && globalFor(imports.get(value));
    return owner ? `${text.slice(0, start)}${owner}.${text.slice(start)}` : text;
  }, code);
  const options = { parser: 'babel', printWidth: COLUMNS, singleQuote: true, objectWrap: 'collapse' };
  return readModule(wrapComments(await format(onGlobals, options)));
}

function shaderConstant(name, source) {
  const text = `const ${name} = \`\\\n${source.replace(/[`\\$]/g, '\\$&')}\`;`;
  return { statements: [{ names: [name], text, uses: [] }] };
}

/** The statements of the example at `path`, and then those that it needs. `read` gives the module in a file. */
async function link(path, read) {
  const modules = new Map([[path, await read(path)]]);
  // A map goes on to what is added while it is read, so the files nearest to the example come first.
  const used = new Map(modules.get(path).statements.map((statement) => [statement, path]));
  for (const [{ uses }, file] of used) {
    for (const { value: name } of uses) {
      const specifier = modules.get(file).imports.get(name);
      if (specifier && globalFor(specifier)) continue;
      const home = specifier ? resolve(dirname(file), specifier) : file;
      if (!modules.has(home)) modules.set(home, await read(home, name));
      const statement = modules.get(home).statements.find(({ names }) => names.includes(name));
      if (statement) used.set(statement, home);
      else if (specifier) throw new Error(`${file} imports ${name}, which ${specifier} does not declare.`);
    }
  }
  const inFiles = (isWanted) =>
    [...modules].flatMap(([file, { statements }]) =>
      isWanted(file) ? statements.filter((one) => used.has(one)) : [],
    );
  const isOwn = (file) => dirname(file) === dirname(path);
  const statements = [...inFiles(isOwn), DIVIDER, ...inFiles((file) => !isOwn(file))];
  const twice = statements.flatMap(({ names }) => names).filter((name, i, all) => all.indexOf(name) < i);
  if (twice.length > 0)
    throw new Error(`${path} would declare ${twice.join(', ')} twice. Rename one of each.`);
  return statements;
}

/** Constants of one line stay together. */
function spaced(statements) {
  const isShort = ({ text }) => /^const .*;/.test(text.split('\n').at(-1));
  const gap = (one, next) => (!next || (isShort(one) && isShort(next)) ? '\n' : '\n\n');
  return statements.map((one, index) => one.text + gap(one, statements[index + 1]));
}

/** The module's `code`, and the `files` that it is made from. It holds what the examples share only once. */
export async function programsModule(path) {
  const modules = new Map();
  function read(file, name) {
    if (!modules.has(file)) {
      const compile = {
        '.ts': compileHelper,
        '.js': readModule,
        '.wgsl': (text) => shaderConstant(name, text),
      };
      modules.set(file, compile[extname(file)](readFileSync(file, 'utf8')));
    }
    return modules.get(file);
  }
  const pieces = [];
  const indexOf = (piece) => (pieces.includes(piece) ? pieces.indexOf(piece) : pieces.push(piece) - 1);
  const entries = [];
  for (const [name, file] of readModule(readFileSync(path, 'utf8')).imports)
    entries.push(`${name}: join(${spaced(await link(resolve(dirname(path), file), read)).map(indexOf)})`);
  const code = `const pieces = ${JSON.stringify(pieces)};
const join = (...indices) => indices.map((index) => pieces[index]).join('');
export default { ${entries} };`;
  return { code, files: [...modules.keys()] };
}

export const esbuildPrograms = {
  name: 'programs',
  setup: (build) =>
    build.onLoad({ filter: /examples[\\/]programs\.js$/ }, async ({ path }) => ({
      contents: (await programsModule(path)).code,
    })),
};

export default async function webpackLoader() {
  const { code, files } = await programsModule(this.resourcePath);
  for (const file of files) this.addDependency(file);
  return code;
}
