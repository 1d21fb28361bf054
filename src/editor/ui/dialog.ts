import { create } from './elements.ts';

export interface Dialog {
  element: HTMLDialogElement;
  /** Fill these two. */
  body: HTMLElement;
  footer: HTMLElement;
  /** Fires when the dialog closes. */
  signal: AbortSignal;
}

/** Opens a modal dialog. Escape and its own button close it, which removes it from the page. */
export function openDialog(title: string): Dialog {
  const closing = new AbortController();
  const [body, footer] = [create('div', { className: 'body' }), create('footer')];
  const close = create(
    'button',
    { className: 'close', ariaLabel: 'Close', onclick: () => element.close() },
    '✕',
  );
  const element = create('dialog', { ariaLabel: title }, create('h2', {}, title), close, body, footer);
  element.addEventListener('close', () => {
    closing.abort();
    element.remove();
  });
  document.body.append(element);
  element.showModal();
  return { element, body, footer, signal: closing.signal };
}

/** The first row is the header. */
export function createTable([header, ...rows]: string[][]): HTMLTableElement {
  const row = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    create('tr', {}, ...cells.map((cell) => create(tag, {}, cell)));
  return create(
    'table',
    {},
    create('thead', {}, row('th', header)),
    create('tbody', {}, ...rows.map((cells) => row('td', cells))),
  );
}
