// Turns a shader file into a JavaScript module: for the library's build, webpack, esbuild and jest alike.
// Its default export is the text. A module of src/core also exports `structs`, the memory layouts that StructLayout takes.
import { readFileSync } from 'node:fs';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';

/** The name of the scalars that a type is made of, or of a vector alias such as `vec2f`. An unknown count reads as 1. */
const elementName = (type) =>
  type.isArray && type.count <= 1 ? 'unknown' : type.format ? elementName(type.format) : type.name;
const scalarOf = (type) => /^[fiu](?=32$)|(?<=^(?:vec|mat\dx)\d)[fiu]$/.exec(elementName(type))?.[0];

/** A nested struct's members are named `outer.inner`. Offsets and lengths are in 32-bit words. */
const fieldsOf = (members, prefix = '', start = 0) =>
  members.flatMap(({ name, type, offset, size }) =>
    type.isStruct
      ? fieldsOf(type.members, `${prefix}${name}.`, start + offset)
      : [[prefix + name, [(start + offset) / 4, size / 4, scalarOf(type)]]],
  );

/** Includes are not followed. A struct with an array of structs, or with another file's type or constant, is left out. */
function structsOf(source) {
  const declarations = source.match(/^struct [^]*?^\}|^(?:const|alias) [^;]*;/gm);
  const { structs } = new WgslReflect(declarations.join('\n'));
  return Object.fromEntries(
    structs.flatMap(({ name, size, members }) => {
      const fields = fieldsOf(members);
      const isKnown = fields.every(([, [, , scalar]]) => scalar);
      return isKnown ? [[name, { size, fields: Object.fromEntries(fields) }]] : [];
    }),
  );
}

/** Writes each offset as a step from the last. Most steps are alike, so they compress to almost nothing. */
function codeOf(structs) {
  let at = 0;
  const fieldCode = ([name, [offset, length, scalar]]) => {
    const step = offset - at;
    at = offset;
    return `"${name}":[at+=${step},${length},"${scalar}"]`;
  };
  const entries = Object.entries(structs).map(
    ([name, { size, fields }]) => `${name}:{size:${size},fields:{${Object.entries(fields).map(fieldCode)}}}`,
  );
  return `/* @__PURE__ */ ((at)=>({${entries}}))(0)`;
}

/** `text` is what the module exports in place of the source, such as the source without its comments. */
export function shaderModule(path, source, text = source) {
  const hasStructs = /src[\\/]core[\\/]/.test(path) && /^struct /m.test(source);
  const structs = hasStructs ? `export const structs = ${codeOf(structsOf(source))};\n` : '';
  return `export default ${JSON.stringify(text)};\n${structs}`;
}

export const esbuildShaders = {
  name: 'shaders',
  setup: (build) =>
    build.onLoad({ filter: /\.(wgsl|glsl)$/ }, ({ path }) => ({
      contents: shaderModule(path, readFileSync(path, 'utf8')),
    })),
};

export default function webpackLoader(source) {
  return shaderModule(this.resourcePath, source);
}
