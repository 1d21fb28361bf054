/** An element of public/index.html. Look it up before the Inspector mounts, which detaches some for a moment. */
export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element #${id}.`);
  return found as Kind;
}

/** A new element. Strings among its children stay text. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** Writing the same text again would make screen readers repeat it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  create('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
