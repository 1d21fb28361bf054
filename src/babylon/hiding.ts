import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { IndirectMesh } from './indirect-mesh.ts';

export interface Hidden {
  /** What the application last set. */
  isVisible: boolean;
  standIns: Set<IndirectMesh>;
}

const hidden = new WeakMap<AbstractMesh, Hidden>();

function takeOver(source: AbstractMesh): Hidden {
  const state: Hidden = { isVisible: source.isVisible, standIns: new Set() };
  hidden.set(source, state);
  // Babylon must read false, while the application goes on showing, hiding and picking its own mesh.
  Object.defineProperties(source, {
    isVisible: {
      configurable: true,
      get: () => false,
      set(isVisible: boolean) {
        for (const mesh of [state, ...state.standIns]) mesh.isVisible = isVisible;
      },
    },
    intersects: {
      configurable: true,
      writable: true,
      value(...input: Parameters<AbstractMesh['intersects']>) {
        const standIns = [...state.standIns];
        return (standIns.find((mesh) => mesh.isEnabled(false)) ?? standIns[0]).intersects(...input);
      },
    },
  });
  return state;
}

/** Hides a mesh until the last of its stand-ins is disposed. */
export function hideBehind(source: AbstractMesh, standIn: IndirectMesh): Hidden {
  const state = hidden.get(source) ?? takeOver(source);
  state.standIns.add(standIn);
  standIn.standsFor = source;
  standIn.isVisible = state.isVisible;
  standIn.onDisposeObservable.addOnce(() => {
    state.standIns.delete(standIn);
    if (state.standIns.size > 0) return;
    hidden.delete(source);
    for (const key of ['isVisible', 'intersects']) Reflect.deleteProperty(source, key);
    source.isVisible = state.isVisible;
  });
  return state;
}
