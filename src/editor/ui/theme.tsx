import { Observable } from '@babylonjs/core/Misc/observable.js';
import { FluentProvider, webDarkTheme, webLightTheme } from '@fluentui/react-components';
import { useEffect, useSyncExternalStore, type ReactElement, type ReactNode } from 'react';

export type Theme = 'light' | 'dark';

const KEY = 'babylon-tessellation: theme';
const system = matchMedia('(prefers-color-scheme: light)');

/** Blocked storage is reported where it costs the user's work. Here, the choice then lasts as long as the page. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

let chosen = withStorage((storage) => storage.getItem(KEY));

export const onThemeChanged = new Observable<void>();
system.addEventListener('change', () => onThemeChanged.notifyObservers());

/** The system's theme, until the user picks one. */
export const currentTheme = (): Theme => ((chosen ? chosen === 'light' : system.matches) ? 'light' : 'dark');

export function toggleTheme(): void {
  chosen = currentTheme() === 'dark' ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(KEY, chosen!));
  onThemeChanged.notifyObservers();
}

function subscribe(listener: () => void): () => void {
  const observer = onThemeChanged.add(listener);
  return () => observer.remove();
}

export const useTheme = (): Theme => useSyncExternalStore(subscribe, currentTheme);

/** Gives its children Fluent's colours and fonts. It takes no part in the layout. */
export function Themed({ children }: { children: ReactNode }): ReactElement {
  const theme = useTheme();
  useEffect(() => void (document.documentElement.style.colorScheme = theme), [theme]);
  return (
    // Fluent gives its class to the menus and dialogs too, which lie elsewhere in the page.
    <FluentProvider
      className="editor-page"
      theme={theme === 'dark' ? webDarkTheme : webLightTheme}
      style={{ display: 'contents' }}
    >
      {children}
    </FluentProvider>
  );
}
