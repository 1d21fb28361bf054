import { debugViews } from '../../babylon/debug/views.ts';
import { defaultViewChoices, type EditorDocument, type ViewChoices } from '../../io/project/document.ts';
import type { Quality } from '../state/example.ts';
import { modeNames, type ModeName } from '../../io/project/modes.ts';

export interface UrlChoices {
  example?: string;
  mode?: ModeName;
  quality?: Quality;
  /** The code pane's tab. By default it follows the example, and a narrow window hides the pane. */
  code?: 'scene' | 'shader' | 'hidden';
  view: ViewChoices;
  /** Whether it asks for something to be shown, rather than for the user's latest draft. */
  namesScene: boolean;
  /** One for each parameter that was ignored. */
  warnings: string[];
}

export function readUrl(search: string, exampleNames: string[]): UrlChoices {
  const parameters = new URLSearchParams(search);
  const warnings: string[] = [];
  const read = <Value extends string>(key: string, values: readonly Value[]): Value | undefined => {
    const text = parameters.get(key);
    const value = values.find((candidate) => candidate === text);
    if (text !== null && !value)
      warnings.push(`There is no ${key} “${text}”. Use one of: ${values.join(', ')}.`);
    return value;
  };

  const comparedMode = read('compare', modeNames);
  return {
    example: read('example', exampleNames),
    mode: read('mode', modeNames),
    quality: read('quality', ['low', 'high']),
    code: read('code', ['scene', 'shader', 'hidden']),
    namesScene: ['example', 'mode', 'compare', 'view'].some((key) => parameters.has(key)),
    view: {
      ...defaultViewChoices,
      ...(comparedMode && { comparedMode, split: true }),
      debugView: read('view', debugViews) ?? defaultViewChoices.debugView,
    },
    warnings,
  };
}

/** The query string that brings the document's example, mode and view back. Other parameters stay. */
export function writeUrl(search: string, document: EditorDocument): string {
  const parameters = new URLSearchParams(search);
  const values = {
    example: document.example,
    mode: document.mode,
    view: document.debugView !== defaultViewChoices.debugView && document.debugView,
    compare: document.split && document.comparedMode,
  };
  for (const [key, value] of Object.entries(values)) {
    if (value) parameters.set(key, value);
    else parameters.delete(key);
  }
  return `?${parameters}`;
}
