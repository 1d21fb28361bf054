import { refuse, warnOnce } from '../../checks.ts';
import type { HookProgram } from '../../types.ts';
import { Kernel } from '../kernel.ts';
import { passes, sourceOf } from '../passes/passes.ts';
import { addSplitting } from '../passes/split-sources.ts';
import { HookError } from './hook-error.ts';
import {
  declarationsOf,
  readParameters,
  refuseAt,
  resetsOf,
  withBoundedLoops,
  withBoundTextures,
  withoutComments,
  withPrefixedNames,
  withVariableParameters,
} from './source.ts';
import calls from './calls.wgsl';
import defaults from './defaults.wgsl';
import prelude from './prelude.wgsl';
import textureAt from './texture-at.wgsl';

const MAX_LENGTH = 100_000;
const FORBIDDEN =
  /@\s*(?:group|binding|compute|vertex|fragment)\b|\bvar\s*<\s*(?:storage|uniform|workgroup)|\w+Barrier\b|\b(?:dpdx|dpdy|fwidth|discard)/;
const STUB = 'fn libraryHeightAt(uv: vec2f) -> f32 { return 0; }';

const defaultHooks = new Map([...defaults.matchAll(/^fn (\w+).*/gm)].map(([line, name]) => [name, line]));
const preludeNames = declarationsOf(withoutComments(prelude + STUB));

/** Compiles the user's code with nothing but the prelude, so that it cannot reach the passes' buffers. */
async function validate(device: GPUDevice, code: string, provided: string): Promise<void> {
  const declarations = declarationsOf(code);
  // A call of each hook, one a line, tests its signature.
  const hooks = [...defaultHooks].filter(([name]) => declarations.has(name));
  const probes = hooks.map(([name, line]) => {
    const names = [...line.matchAll(/(\w+):/g)].map((match) => match[1]);
    return line.replace(name, `signatureOf_${name}`).replace(/\{.*/, `{ return ${name}(${names}); }`);
  });
  device.pushErrorScope('validation');
  const module = device.createShaderModule({
    label: 'hooks',
    code: [code, ...probes, provided, STUB].join('\n'),
  });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  const errors = [...messages].filter(({ type }) => type === 'error');
  if (errors.length === 0) return;

  const lines = code.split('\n').length;
  const own = errors.filter(({ lineNum }) => lineNum <= lines);
  if (own.length > 0) {
    throw new HookError(
      own.map(({ lineNum, linePos, message }) => ({ line: lineNum || 1, column: linePos || 1, message })),
    );
  }
  const balanced = code.split('{').length === code.split('}').length && /^$|[;}]$/.test(code.trim());
  const hook = balanced && hooks[errors[0].lineNum - lines - 1];
  if (hook) refuseAt(code, declarations.get(hook[0])!, `Declare it as \`${hook[1].replace(/ \{.*/, '')}\`.`);
  refuseAt(
    code,
    code.trimEnd().length,
    'The code ends in the middle of a declaration. Is a brace or a semicolon missing?',
  );
}

/** A function of a `Point` that nothing calls was meant to be a hook. */
function warnOfMisnamedHooks(code: string): void {
  for (const [, name] of code.matchAll(/\bfn\s+(\w+)\s*\(\s*\w+\s*:\s*Point\b/g)) {
    if (!defaultHooks.has(name) && code.split(new RegExp(`\\b${name}\\s*\\(`)).length === 2)
      warnOnce(`\`${name}\` is never called. The hooks are ${[...defaultHooks.keys()].join(', ')}.`);
  }
}

/** Compiles WGSL that defines any of `edgeFactor`, `insideFactor` and `displace`. It rejects with a `HookError`. */
export async function compileHooks(device: GPUDevice, source: string): Promise<HookProgram> {
  if (typeof source !== 'string' || source.length > MAX_LENGTH) {
    refuse('source', 'is not WGSL of a usable length', `Pass a string of at most ${MAX_LENGTH} characters`);
  }
  const text = source.replace(/^\uFEFF/, ' ').replace(/\r\n?/g, '\n');
  const code = withoutComments(text);
  const declarations = declarationsOf(code);
  const forbidden = FORBIDDEN.exec(code);
  if (forbidden)
    refuseAt(code, forbidden.index, `Hooks are plain functions, and cannot use \`${forbidden[0]}\`.`);
  for (const [name, offset] of declarations) {
    if (preludeNames.has(name))
      refuseAt(code, offset, `\`${name}\` is provided already. Choose another name.`);
  }
  const parameters = readParameters(text, code);
  const { bound, textures } = withBoundTextures(code);
  const own = withVariableParameters(bound);
  const provided = prelude + (textures.length > 0 && !declarations.has('textureAt') ? textureAt : '');
  await validate(device, own, provided);
  warnOfMisnamedHooks(code);
  const displaces = declarations.has('displace');
  if (displaces && !parameters.some(({ name }) => name === 'maxDisplacement')) {
    refuseAt(
      code,
      declarations.get('displace')!,
      'Say how far it can move a point, for culling: `override maxDisplacement = 0.5;`.',
    );
  }

  const setsFactors = declarations.has('edgeFactor') || declarations.has('insideFactor');
  const missing = [...defaultHooks].flatMap(([name, line]) => (declarations.has(name) ? [] : line));
  const loads = parameters.map(({ name }, i) => `hook_${name} = frame.hookValues[${i >> 2}][${i & 3}];`);
  const prefixed = withPrefixedNames([own, withoutComments(provided), ...missing].join('\n'));
  const hooks = [
    withBoundedLoops(prefixed),
    `fn resetHooks() { ${resetsOf(prefixed).join(' ')} }`,
    `fn loadParameters() { ${loads.join(' ')} }`,
    `const HOOKS_EDGES = ${declarations.has('edgeFactor')};`,
    `const HOOKS_FACTORS = ${setsFactors};`,
    calls,
  ].join('\n');
  addSplitting();
  // Only the vertex pass with ALL_FEATURES calls `displace`, so that one is never lazy: its errors must show now.
  device.pushErrorScope('validation');
  const building = Promise.all(
    passes.map((pass) =>
      pass.hooked
        ? Kernel.build(
            device,
            pass.name,
            sourceOf(pass)!,
            { ...pass, lazy: pass.lazy && pass.name !== 'vertices' },
            { hooks },
          )
        : undefined,
    ),
  );
  const [kernels] = await Promise.all([building, device.popErrorScope()]).catch((error: Error) =>
    refuseAt(code, 0, `The hooks cannot run in a compute pass: ${error.message}`),
  );
  const uses = (name: string): boolean => new RegExp(`\\b${name}\\b`).test(code);
  return {
    source,
    parameters,
    textures,
    usesTime: uses('time'),
    usesCamera: uses('cameraPosition'),
    displaces,
    setsFactors,
    device,
    kernels,
    modules: { hooks },
  };
}
