import ts from 'typescript';

const { Private, Protected } = ts.ModifierFlags;

/** Loads TypeScript files with the project's own options. */
export function loadProgram(...files) {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  return ts.createProgram([...files, ...fileNames.filter((name) => name.endsWith('.d.ts'))], options);
}

const isOurs = (symbol) =>
  symbol.declarations?.some((node) => !node.getSourceFile().fileName.includes('node_modules/'));

const isPublic = (symbol) =>
  symbol.declarations.every(
    (node) =>
      !(ts.getCombinedModifierFlags(node) & (Private | Protected)) &&
      !ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal'),
  );

/** Every export of a file, with its members and the strings that they take, as in `core.Settings.cull=drop`. */
export function namesIn(program, file) {
  const checker = program.getTypeChecker();
  const names = new Set();

  function visitType(type, path) {
    if (type.isUnion()) for (const choice of type.types) visitType(choice, path);
    else if (type.isStringLiteral()) names.add(`${path}=${type.value}`);
    else if (path.split('.').length < 5)
      for (const member of type.getProperties().filter(isOurs).filter(isPublic))
        if (member.name !== 'prototype') visit(member, `${path}.${member.name}`);
  }

  function visit(alias, path) {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    names.add(path);
    if (symbol.flags & ts.SymbolFlags.Module)
      return checker.getExportsOfModule(symbol).forEach((inner) => visit(inner, `${path}.${inner.name}`));
    if (symbol.flags & ts.SymbolFlags.Type) visitType(checker.getDeclaredTypeOfSymbol(symbol), path);
    if (symbol.flags & ts.SymbolFlags.Value) visitType(checker.getTypeOfSymbol(symbol), path);
  }

  const module = checker.getSymbolAtLocation(program.getSourceFile(file));
  for (const symbol of checker.getExportsOfModule(module)) visit(symbol, symbol.name);
  return names;
}
