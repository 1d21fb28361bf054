/** Reads the tags of an XML file piece by piece. Workers have no DOMParser, and a large mesh is longer than a string may be. */

export interface XmlTag {
  /** Without its prefix. */
  name: string;
  /** Those of the elements around it, from the outside in. */
  path: string[];
  /** By their names as written. */
  attributes: Map<string, string>;
}

const MARKUP =
  /<(?:!--[^]*?--|!\[CDATA\[[^]*?\]\]|\?[^]*?\?|(\/?)(?:[^\s/>:!?]+:)?([^\s/>:!?]+)(?=[\s/>])([^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*))>/y;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** In characters. No tag is longer. */
const LONGEST = 2 ** 24;

const unescaped = (text: string): string =>
  text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(amp|lt|gt|quot|apos));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name],
  );

/** Calls `onTag` for each element as it opens. `name` is the file's, for the error if it is not whole. */
export async function readXml(name: string, file: Blob, onTag: (tag: XmlTag) => void): Promise<void> {
  const damaged = (): Error => new Error(`${name} in it is cut short, or not XML.`);
  const [reader, decoder] = [file.stream().getReader(), new TextDecoder()];
  const path: string[] = [];
  let text = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    for (let first = 0; first < piece.value.length; first += LONGEST) {
      text += decoder.decode(piece.value.subarray(first, first + LONGEST), { stream: true });
      let at = text.indexOf('<');
      for (let match; at >= 0; at = text.indexOf('<', at + match[0].length)) {
        MARKUP.lastIndex = at;
        if (!(match = MARKUP.exec(text))) break;
        const [, isEnd, tag, rest] = match;
        if (isEnd && path.pop() !== tag) throw damaged();
        if (isEnd || !tag) continue;
        const attributes = new Map<string, string>();
        ATTRIBUTE.lastIndex = 0;
        for (let found; (found = ATTRIBUTE.exec(rest));) {
          const value = found[2] ?? found[3];
          attributes.set(found[1], value.includes('&') ? unescaped(value) : value);
        }
        onTag({ name: tag, path, attributes });
        if (!rest.endsWith('/')) path.push(tag);
      }
      text = at < 0 ? '' : text.slice(at);
      if (text.length > LONGEST) throw damaged();
    }
  }
  if (text !== '' || path.length > 0) throw damaged();
}
