import type { HookProgram } from '../core/types.ts';

/** Each settles once its program is compiled again, after a lost device. Apart, so that meshes need no compiler. */
export const hookRenewals = new WeakMap<HookProgram, Promise<unknown>>();
