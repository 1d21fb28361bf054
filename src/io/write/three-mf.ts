import { strToU8, Zip, ZipDeflate } from 'fflate';
import { countTriangles, type Model } from '../../model/model.ts';
import type { Chunks, OnProgress } from './formats.ts';
import { decimal, TextWriter } from './text.ts';

const XML = '<?xml version="1.0" encoding="UTF-8"?>\n';
const MODEL_PATH = '3D/3dmodel.model';
const CONTENT_TYPES = `${XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>`;
const RELATIONSHIPS = `${XML}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/${MODEL_PATH}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>`;

const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ').replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function modelXml({ meshes }: Model, onProgress: OnProgress): Chunks {
  const total = meshes.reduce((sum, { positions }) => sum + positions.length / 3, countTriangles(meshes));
  const text = new TextWriter((lines) => onProgress(lines / total));
  text.write(
    `${XML}<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">\n<resources>\n`,
  );
  meshes.forEach(({ name, positions, indices }, index) => {
    const at = (i: number): string => decimal(positions[i]);
    text.write(`<object id="${index + 1}" type="model" name="${escaped(name)}"><mesh><vertices>\n`);
    text.repeat(
      positions.length / 3,
      (i) => `<vertex x="${at(3 * i)}" y="${at(3 * i + 1)}" z="${at(3 * i + 2)}"/>`,
    );
    text.write('</vertices><triangles>\n');
    text.repeat(
      indices.length / 3,
      (i) => `<triangle v1="${indices[3 * i]}" v2="${indices[3 * i + 1]}" v3="${indices[3 * i + 2]}"/>`,
    );
    text.write('</triangles></mesh></object>\n');
  });
  const items = meshes.map((_, index) => `<item objectid="${index + 1}"/>`);
  text.write(`</resources>\n<build>${items.join('')}</build>\n</model>\n`);
  return text.chunks;
}

/** Takes welded meshes, since 3MF tells a closed mesh by its indices. */
export function write3mf(model: Model, onProgress: OnProgress): Chunks {
  const entries = {
    '[Content_Types].xml': [strToU8(CONTENT_TYPES)],
    '_rels/.rels': [strToU8(RELATIONSHIPS)],
    [MODEL_PATH]: modelXml(model, (share) => onProgress(share / 2)),
  };
  const chunks: Chunks = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk as Chunks[number]);
  });
  for (const [path, pieces] of Object.entries(entries)) {
    const entry = new ZipDeflate(path, { level: 3 });
    zip.add(entry);
    pieces.forEach((piece, index) => {
      entry.push(piece, index === pieces.length - 1);
      if (path === MODEL_PATH) onProgress((1 + index / pieces.length) / 2);
    });
  }
  zip.end();
  return chunks;
}
