/** What a program shares between its meshes: variables, files, helper functions, and notes on what it lacks. */
import { EncodeArrayBufferToBase64 } from '@babylonjs/core/Misc/stringTools.js';
import { block, Expression, literal, shortFloat } from './literal.ts';

/** A longer array is packed. */
const MOST_LISTED = 200;

const HELPERS = {
  eachSurface: `// Calls back for each tessellated mesh, now and when more come.
function eachSurface(scene, action) {
  const seen = new WeakSet();
  const counts = new Map();
  const visit = (surface) => {
    if (!(surface instanceof BabylonTessellation.TessellatedMesh)) return;
    const mesh = surface.sourceMesh;
    if (seen.has(mesh) || surface.isDisposed()) return;
    seen.add(mesh);
    counts.set(mesh.name, (counts.get(mesh.name) ?? 0) + 1);
    return action(surface, mesh, counts.get(mesh.name));
  };
  scene.onNewMeshAddedObservable.add(visit);
  return Promise.all([...scene.meshes].map(visit));
}`,
  setGeometry: `// Each group is a material's index and a number of triangles.
function setGeometry(mesh, arrays, groups) {
  mesh.geometry?.releaseForMesh(mesh, true);
  Object.assign(new BABYLON.VertexData(), arrays).applyToMesh(mesh);
  mesh.releaseSubMeshes();
  let start = 0;
  for (const [material, triangles] of groups) {
    BABYLON.SubMesh.AddToMesh(material, 0, mesh.getTotalVertices(), start, 3 * triangles, mesh);
    start += 3 * triangles;
  }
}`,
  unpack: `async function unpack(name) {
  const { body } = await fetch(urlOf(name));
  return new Response(body.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}`,
};

export const gzipped = (data: Blob): Promise<Blob> =>
  new Response(data.stream().pipeThrough(new CompressionStream('gzip'))).blob();

export const base64Of = async (data: Blob): Promise<string> =>
  EncodeArrayBufferToBase64(await data.arrayBuffer());

export class Writer {
  /** What the meshes' code relies on, in order. */
  readonly declarations: string[] = [];
  readonly notes = new Set<string>();
  /** The opened files that the program loads by their names. */
  readonly neededFiles = new Set<File>();
  private readonly variables = new Map<unknown, Expression>();
  private readonly counts = new Map<string, number>();
  private readonly helpers = new Set<keyof typeof HELPERS>();
  private readonly embedded = new Map<string, string>();

  /** `stem` is ours, never a user's. */
  newName(stem: string): string {
    const count = this.counts.set(stem, (this.counts.get(stem) ?? 0) + 1).get(stem)!;
    return count === 1 ? stem : stem + count;
  }

  /** The variable that stands for `value`. `declare` is called the first time only. */
  async variable(
    value: unknown,
    stem: string,
    declare: (name: string) => Promise<string[]> | string[],
  ): Promise<Expression> {
    if (!this.variables.has(value)) {
      const name = this.newName(stem);
      this.declarations.push((await declare(name)).join('\n'));
      this.variables.set(value, new Expression(name));
    }
    return this.variables.get(value)!;
  }

  helper(name: keyof typeof HELPERS): string {
    this.helpers.add(name);
    return name;
  }

  /** The code for a URL of this data. */
  async urlOf(name: string, data: Blob): Promise<string> {
    return `urlOf(${await this.embed(name, data)})`;
  }

  async numbers(stem: string, values: Float32Array | Uint32Array): Promise<Expression> {
    const isFloat = values instanceof Float32Array;
    const type = isFloat ? 'Float32Array' : 'Uint32Array';
    if (values.length <= MOST_LISTED)
      return new Expression(`new ${type}(${literal(Array.from(values, isFloat ? shortFloat : Number))})`);
    const name = await this.embed(`${stem}.gz`, await gzipped(new Blob([values as BlobPart])));
    return new Expression(`new ${type}(await ${this.helper('unpack')}(${name}))`);
  }

  /** The functions that the code so far calls. The data comes last, out of the reader's way. */
  get functions(): string[] {
    const table = `return ${literal(Object.fromEntries(this.embedded))}[name];`;
    const urlOf = `// In your own app, these can be the URLs of files.\n${block('function urlOf(name)', [table])}`;
    return [...[...this.helpers].map((name) => HELPERS[name]), ...(this.embedded.size > 0 ? [urlOf] : [])];
  }

  private async embed(wanted: string, data: Blob): Promise<string> {
    const type = /^image\/\w+$/.test(data.type) ? data.type : 'application/octet-stream';
    const url = `data:${type};base64,${await base64Of(data)}`;
    let name = wanted;
    for (let copy = 2; (this.embedded.get(name) ?? url) !== url; copy++) name = `${copy}-${wanted}`;
    this.embedded.set(name, url);
    return literal(name);
  }
}
