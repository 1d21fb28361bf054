import { Tools } from '@babylonjs/core/Misc/tools.js';
import type { ScriptResources } from './script-resources.ts';

export interface ProjectFiles {
  /** The file that a URL means, if it is a relative one that ends in the name of one. */
  fileAt(url: unknown): File | undefined;
  /** A URL of that file, which lasts as long as the run. */
  urlOf(url: unknown): string | undefined;
  /** The names that the script has asked for. */
  requested: Set<string>;
}

let current: ((url: string) => string | undefined)[] | undefined;

/** Until the run ends, Babylon's loaders find these files by their names. */
export function serveByName(files: File[], resources: ScriptResources): ProjectFiles {
  const requested = new Set<string>();
  const fileAt = (url: unknown): File | undefined => {
    if (typeof url !== 'string' || URL.canParse(url)) return undefined;
    const last = url.split('/').at(-1);
    const file = files.find(({ name }) => [name, encodeURI(name), encodeURIComponent(name)].includes(last!));
    if (file) requested.add(file.name);
    return file;
  };
  const urls = new Map<File, string>();
  resources.onDispose(() => urls.forEach((url) => URL.revokeObjectURL(url)));
  const urlOf = (url: unknown): string | undefined => {
    const file = fileAt(url);
    if (file && !urls.has(file)) urls.set(file, URL.createObjectURL(file));
    return file && urls.get(file);
  };
  if (!current) {
    const usual = Tools.PreprocessUrl;
    Tools.PreprocessUrl = (url) => current![0]?.(url) ?? usual(url);
  }
  (current ??= []).unshift(urlOf);
  resources.onDispose(() => current!.splice(current!.indexOf(urlOf), 1));
  return { fileAt, urlOf, requested };
}
