/** Edits the text of a `createScene` script. All that it does not name stays as it was typed. */
import {
  parse,
  type AnyNode,
  type ImportDeclaration,
  type ObjectExpression,
  type Program,
  type Property,
} from 'acorn';
import type { Script } from '../scripting/compile.ts';
import { indented, keyText, literal, objectText } from './literal.ts';
import { Changes } from './settings.ts';

type Edit = [start: number, end: number, text: string];

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';

function nodesUnder(node: AnyNode, enters: (node: AnyNode) => boolean = () => true): AnyNode[] {
  const children = Object.values(node).flat().filter(isNode);
  return children.flatMap((child) => [child, ...(enters(child) ? nodesUnder(child, enters) : [])]);
}

const lastName = (node: AnyNode): unknown =>
  Reflect.get(node.type === 'MemberExpression' ? node.property : node, 'name');

const keyOf = ({ key }: Property): unknown => Reflect.get(key, 'name') ?? Reflect.get(key, 'value');

/** One whose keys can all be seen. */
const isLiteral = (node: AnyNode): node is ObjectExpression =>
  node.type === 'ObjectExpression' &&
  node.properties.every((one) => one.type === 'Property' && !one.computed);

function importText({ source, specifiers }: ImportDeclaration): string {
  const from = String(source.value);
  const owner =
    from === 'babylon-tessellation'
      ? 'BabylonTessellation'
      : /\bgui\b/.test(from)
        ? 'BABYLON.GUI'
        : 'BABYLON';
  const named = specifiers.flatMap((one) => {
    if (one.type !== 'ImportSpecifier') return [];
    const name = String(lastName(one.imported) ?? Reflect.get(one.imported, 'value'));
    return name === one.local.name ? name : `${keyText(name)}: ${one.local.name}`;
  });
  const whole = from === '@babylonjs/havok' ? 'HavokPhysics' : owner;
  return [
    ...specifiers.flatMap(({ type, local: { name } }) =>
      type === 'ImportSpecifier' || name === whole ? [] : `const ${name} = ${whole};\n`,
    ),
    ...(named.length > 0 ? [`const { ${named.join(', ')} } = ${owner};\n`] : []),
  ].join('');
}

export class ScriptText {
  private readonly text: string;
  private readonly program: Program;
  private readonly edits: Edit[] = [];
  /** The settings of each call of `create` or `createAll`. */
  private readonly settings: AnyNode[];
  /** Whether those are all the settings that its meshes ever get from it. */
  readonly showsAllSettings: boolean;

  constructor(private readonly script: Script) {
    // Only an entry of the usual name can stay at the top level, with the script's exports.
    this.text = this.isUsual ? script.text : script.body;
    this.program = parse(this.text, {
      ecmaVersion: 'latest',
      sourceType: this.isUsual && script.isModule ? 'module' : 'script',
      allowAwaitOutsideFunction: true,
    });
    const nodes = nodesUnder(this.program);
    const members = nodes.filter((node) => node.type === 'MemberExpression');
    this.settings = nodes.flatMap((node) => {
      if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
      const isCreate =
        lastName(node.callee.object) === 'TessellatedMesh' &&
        /^create(All)?$/.test(String(lastName(node.callee)));
      return isCreate ? (node.arguments[1] ?? node) : [];
    });
    const mentions = members.filter(({ object }) => lastName(object) === 'TessellatedMesh');
    this.showsAllSettings =
      this.settings.length > 0 &&
      mentions.length === this.settings.length &&
      !members.some((node) => lastName(node) === 'update');
  }

  private get isUsual(): boolean {
    return this.script.entry === 'createScene' && !this.script.callsEntry;
  }

  /** Whether every call has its settings written out, so that `rewrite` can change them. */
  get canRewrite(): boolean {
    return this.settings.every(isLiteral);
  }

  rewrite(changes: Record<string, unknown>): void {
    for (const node of this.settings) this.edit(node as ObjectExpression, changes);
  }

  /** A name that the script does not use. */
  freeName(stem: string): string {
    let name = stem;
    for (let copy = 2; this.text.includes(name); copy++) name = stem + copy;
    return name;
  }

  /** The edited script as a program on the globals. Its scene goes through the function named `finish`, if there is one. */
  toProgram(finish?: string): string {
    const { imports, entry, callsEntry, isModule } = this.script;
    const isFinished = this.isUsual && (!finish || this.passReturned(finish));
    if (this.isUsual)
      for (const { start, end } of imports)
        this.edits.push([start, end + Number(this.text[end] === '\n'), '']);
    if (!isFinished)
      for (const node of this.program.body)
        if (node.type.startsWith('Export')) this.edits.push(this.withoutExport(node));
    const edited = this.edits
      .sort((a, b) => b[0] - a[0] || b[1] - a[1])
      .reduce((text, [start, end, by]) => text.slice(0, start) + by + text.slice(end), this.text);
    const text = `${imports.map(importText).join('')}${edited}`.trim();
    if (isFinished) return text;

    const call = /\bstatic\s+(async\s+)?CreateScene\b/.test(text) ? `${entry}.CreateScene` : entry;
    return `${isModule ? 'export ' : ''}const createScene = async function () {
  let scene;
  scene = await (async () => {
${text}

    return ${callsEntry ? 'engine.scenes.at(-1)' : `${call}(engine, canvas)`};
  })();
  return ${finish ? `${finish}(scene)` : 'scene'};
};`;
  }

  private withoutExport(node: AnyNode): Edit {
    const inner = 'declaration' in node ? node.declaration : undefined;
    if (inner?.type.endsWith('Declaration')) return [node.start, inner.start, ''];
    return inner ? [node.start, inner.start, 'void '] : [node.start, node.end, ''];
  }

  /** Has `createScene` hand its scene to `finish`. It can if each of its returns is of a variable that it made a scene for. */
  private passReturned(finish: string): boolean {
    const top = this.program.body.map((node) => ('declaration' in node && node.declaration) || node);
    const [entry, ...others] = top.flatMap<AnyNode | null | undefined>((node) => {
      if (node.type === 'FunctionDeclaration') return node.id?.name === 'createScene' ? node : [];
      if (node.type !== 'VariableDeclaration') return [];
      return node.declarations.filter(({ id }) => lastName(id) === 'createScene').map(({ init }) => init);
    });
    if (!entry || others.length > 0 || !entry.type.includes('Function')) return false;
    const own = nodesUnder(entry, ({ type }) => !type.includes('Function'));
    const isScene = (node?: AnyNode | null): boolean =>
      node?.type === 'Identifier' &&
      own.some(
        (one) =>
          one.type === 'VariableDeclarator' &&
          lastName(one.id) === node.name &&
          one.init?.type === 'NewExpression' &&
          lastName(one.init.callee) === 'Scene',
      );
    const returned = own.flatMap((node) => (node.type === 'ReturnStatement' ? [node.argument] : []));
    if (returned.length === 0 || !returned.every(isScene)) return false;
    for (const { start, end } of returned as AnyNode[])
      this.edits.push([start, end, `${finish}(${this.text.slice(start, end)})`]);
    return true;
  }

  private edit(object: ObjectExpression, changes: Record<string, unknown>): void {
    const { text, edits } = this;
    const properties = object.properties as Property[];
    const [first] = properties;
    const gap = /\s*$/.exec(text.slice(object.start + 1, first?.start ?? object.start))![0] || ' ';
    const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', first?.start ?? object.start) + 1))![0];
    const line = (key: string, value: string): string =>
      indented(`${keyText(key)}: ${value}`, margin).trimStart();
    const added: string[] = [];
    let last: Property | undefined;
    for (const [index, property] of properties.entries()) {
      const key = String(keyOf(property));
      const [change, { start, end, value }] = [changes[key], property];
      if (Object.hasOwn(changes, key) && change === undefined) {
        const next = properties[index + 1];
        // The last may have no comma after it.
        const comma = /^(?:\s|\/\*[^]*?\*\/|\/\/.*\n)*,/.exec(text.slice(end, object.end))?.[0].length ?? 0;
        const space = text.slice(0, start).trimEnd().length;
        // Its space goes too, unless that has gone already or ends a line comment.
        const from =
          edits.at(-1)?.[1] === start || /\/\/.*\s*$/.test(text.slice(object.start, start)) ? start : space;
        edits.push(next ? [start, next.start, ''] : [from, end + comma, '']);
        continue;
      }
      last = property;
      if (!Object.hasOwn(changes, key)) continue;
      if (!(change instanceof Changes)) edits.push([start, end, line(key, literal(change))]);
      else if (isLiteral(value)) this.edit(value, change.fields);
      else edits.push([start, end, line(key, objectText(change.fields, text.slice(value.start, value.end)))]);
    }
    for (const [key, change] of Object.entries(changes)) {
      // A call without such a group is for another kind of mesh than those that were seen.
      const isNew =
        change !== undefined && !(change instanceof Changes) && !properties.some((one) => keyOf(one) === key);
      if (isNew) added.push(line(key, literal(change)));
    }
    if (last) edits.push([last.end, last.end, added.map((one) => `,${gap}${one}`).join('')]);
    else edits.push([object.start + 1, object.start + 1, added.map((one) => `${gap}${one},`).join('')]);
  }
}
