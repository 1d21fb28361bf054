import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import { HeightField } from '../../core/heightfield/height-field.ts';
import { writePng } from '../../io/images/write-heights.ts';
import { readSculptedMap, UNSCULPTED, type Sculpted } from '../../io/project/sculpt.ts';
import { Texels } from './texels.ts';

export const texelsOf = (mesh: Mesh): Texels => new Texels(meshDataOf(mesh), mesh.computeWorldMatrix(true).m);

/** What has been sculpted on one mesh. */
export class SculptLayer implements Sculpted {
  map?: HeightField;
  depth = 0;
  /** The file that `map` is equal to, between strokes. */
  private fileName?: string;
  private laid?: { mesh: Mesh; world: number[]; texels: Texels };

  constructor(
    public mesh: Mesh,
    private readonly newSide: number,
  ) {}

  get side(): number {
    return this.map?.width ?? this.newSide;
  }

  /** For the mesh as it stands now. */
  get texels(): Texels {
    const { mesh, laid } = this;
    const world = [...mesh.computeWorldMatrix().m];
    if (laid?.mesh === mesh && laid.world.every((value, i) => value === world[i])) return laid.texels;
    return (this.laid = { mesh, world, texels: texelsOf(mesh) }).texels;
  }

  get tiling(): [number, number] {
    return (this.laid?.mesh === this.mesh ? this.laid.texels : this.texels).tiling;
  }

  get offset(): [number, number] {
    return (this.laid?.mesh === this.mesh ? this.laid.texels : this.texels).offset;
  }

  /** The map, for a brush to change. */
  open(): HeightField {
    const { side } = this;
    return (this.map ??= new HeightField({
      width: side,
      height: side,
      data: new Float32Array(side * side).fill(UNSCULPTED),
    }));
  }

  /** Its name follows from its contents, so that it means the same in every project. */
  save(): File {
    const hashes = [0x811c9dc5, 1];
    for (const bits of new Uint32Array(this.map!.data.buffer)) {
      hashes[0] = Math.imul(hashes[0] ^ bits, 0x01000193) ^ (hashes[0] >>> 15);
      hashes[1] = (hashes[1] + hashes[0]) | 0;
    }
    this.fileName = `sculpt-${hashes.map((hash) => (hash >>> 0).toString(36)).join('')}.png`;
    return new File([writePng(this.map!)], this.fileName);
  }

  /** Without a file, nothing is sculpted. */
  async load(file?: File): Promise<void> {
    if (file?.name === this.fileName) return;
    const map = file && (await readSculptedMap(file));
    [this.map, this.fileName] = [map, file?.name];
  }
}
