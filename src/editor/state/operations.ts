/** Every way in which a project's document changes. Each is a value for `store.apply`. */
import { mapsForScript } from '../as-code/pasted.ts';
import { editsWith, hasCode, tabs, withEditsRun, type Tab } from './code.ts';
import type { CameraPose, Code, EditorDocument } from '../../io/project/document.ts';
import type { Operation } from './store.ts';

type Changes = Partial<EditorDocument>;

/** Changes to one number that follow each other this closely are one drag, and are undone together. */
const DRAG_MILLISECONDS = 1000;
/** Keeps the divider's handle within reach. */
const DIVIDER_MARGIN = 0.02;

const merge = (changes: Changes) => (document: EditorDocument) => ({ ...document, ...changes });

/** Names the numbers that differ between two states. It is empty if anything else does: no drag would do that. */
function changedNumbers(before: unknown, after: unknown): string {
  const paths: string[] = [];
  const visit = (a: unknown, b: unknown, path: string): boolean => {
    if (a === b) return true;
    if (typeof b === 'number') return paths.push(path) > 0;
    if (typeof b !== 'object' || b === null) return b === undefined && typeof a === 'number';
    return Object.entries(b).every(([key, value]) =>
      visit((a as Record<string, unknown>)?.[key], value, `${path}.${key}`),
    );
  };
  return visit(before, after, '') ? paths.join() : '';
}

/** What a control of the panel does. */
export const changeSettings = (changes: Changes): Operation => ({
  kind: 'edit',
  update: merge(changes),
  undoStep(before, after) {
    // A hook's slider also rewrites the number in the Shader tab.
    const gesture = changedNumbers(before, { ...after, edits: before.edits });
    return { gesture, milliseconds: gesture ? DRAG_MILLISECONDS : 0 };
  },
});

/** Changes that came with a model, such as its maps, and are undone with its opening. */
export const completeOpening = (changes: Changes): Operation => ({ kind: 'edit', update: merge(changes) });

/** Takes the text of a tab, and runs nothing. Typing and the run that follows it are one step to undo. */
export const typeCode = (tab: Tab, text: string): Operation => ({
  kind: 'edit',
  update(document) {
    const edits = editsWith(document, tab, text);
    return { ...document, edits, withheld: hasCode(edits) ? document.withheld : undefined };
  },
  undoStep: () => ({ gesture: 'code', milliseconds: Infinity }),
});

/** Makes `ran` the running code. What the user has typed since that run began stays an edit. */
export const runEdits = (ran: Code): Operation => ({
  kind: hasCode(ran) ? 'edit' : 'derived',
  update(document) {
    const later = tabs.filter((tab) => document.edits[tab] !== ran[tab]);
    const edits = Object.fromEntries(later.map((tab) => [tab, document.edits[tab]]));
    return { ...withEditsRun({ ...document, edits: ran }), edits, maps: mapsForScript(document, ran.script) };
  },
  undoStep: hasCode(ran) ? () => ({ gesture: 'code' }) : undefined,
});

export const moveCamera = (camera: CameraPose): Operation => ({ kind: 'view', update: merge({ camera }) });

/** From 0 at the left edge to 1 at the right. */
export const moveDivider = (position: number): Operation => ({
  kind: 'view',
  update: merge({ splitPosition: Math.min(Math.max(position, DIVIDER_MARGIN), 1 - DIVIDER_MARGIN) }),
});

/** Values that the editor has worked out, or that a script has set. */
export const derive = (changes: Changes): Operation => ({ kind: 'derived', update: merge(changes) });
