import { Observable } from '@babylonjs/core/Misc/observable.js';
import { element } from './elements.ts';

export type Theme = 'light' | 'dark';

const KEY = 'babylon-tessellation: theme';

export const onThemeChanged = new Observable<Theme>(undefined, true);

/** The system's theme, until the user picks one. */
export function connectTheme(): void {
  const button = element('theme');
  const system = matchMedia('(prefers-color-scheme: light)');
  let chosen: string | null = null;
  const remembering = (action: () => void): void => {
    try {
      action();
    } catch {
      // Blocked storage is reported where it costs work. The theme then lasts as long as the page.
    }
  };
  const apply = (): void => {
    const theme = (chosen ? chosen === 'light' : system.matches) ? 'light' : 'dark';
    document.documentElement.dataset.theme = theme;
    button.ariaLabel = button.title = theme === 'dark' ? 'Light theme' : 'Dark theme';
    onThemeChanged.notifyObservers(theme);
  };
  button.addEventListener('click', () => {
    chosen = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    remembering(() => localStorage.setItem(KEY, chosen!));
    apply();
  });
  system.addEventListener('change', apply);
  remembering(() => (chosen = localStorage.getItem(KEY)));
  apply();
}
