import { create, element } from './elements.ts';

/** Adds a button after the header's others. */
export function headerButton(label: string, title: string, onClick: () => void): HTMLButtonElement {
  const button = create('button', { title, onclick: onClick }, label);
  element('count').before(button);
  return button;
}
