declare module '*.wgsl' {
  /** The layouts of the file's structs, by name. Only in src/core: see scripts/shader-module.js. */
  export const structs: Record<string, import('./core/gpu/struct-layout.ts').Struct>;
  const source: string;
  export default source;
}

declare module '*.glsl' {
  const source: string;
  export default source;
}

declare module '*.scene.js' {
  const source: string;
  export default source;
}

declare module '*/examples/programs.js' {
  /** The text of each example: see scripts/example-programs.js. */
  const programs: Record<string, string>;
  export default programs;
}
