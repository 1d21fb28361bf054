/**
 * OpenSubdiv's additions to OBJ. In `t crease 2/1/0 4 7 1.5`, the counts say how many integers, floats and strings
 * follow. The integers are pairs of vertices, from 0, and there is a sharpness for each pair or one for all.
 */
import type { Creases } from '../../core/types.ts';
import { creasesFrom } from '../../model/creases.ts';
import { counted } from './text.ts';

export class ObjTags {
  private readonly creases: number[][] = [];
  private readonly unread = new Set<string>();
  private unusable = 0;

  /** Takes the words after `t`. */
  add([name = '', counts = '', ...words]: string[]): void {
    if (name !== 'crease') return void this.unread.add(name.slice(0, 24));
    const [integers, floats] = counts.split('/').map(Number);
    const values = words.map(Number);
    const isWhole = integers % 2 === 0 && floats > 0 && values.length >= integers + floats;
    if (!isWhole || !values.every((value) => value >= 0)) return void this.unusable++;
    for (let edge = 0; edge < integers / 2; edge++) {
      const sharpness = values[integers + Math.min(edge, floats - 1)];
      this.creases.push([values[2 * edge], values[2 * edge + 1], Math.min(sharpness, 10)]);
    }
  }

  /** `positions` has the file's position for each vertex of the mesh. Call it once, before reading `omitted`. */
  creasesAmong(positions: number[]): Creases | undefined {
    if (this.creases.length === 0) return undefined;
    const vertices = new Map(positions.map((position, vertex) => [position, vertex]));
    const known = this.creases.filter(([a, b]) => vertices.has(a) && vertices.has(b));
    this.unusable += this.creases.length - known.length;
    return creasesFrom(known.map(([a, b, sharpness]) => [vertices.get(a)!, vertices.get(b)!, sharpness]));
  }

  get omitted(): string[] {
    return [
      ...(this.unusable > 0
        ? [`${counted(this.unusable, 'crease')} without two vertices and a sharpness`]
        : []),
      ...(this.unread.size > 0 ? [`its subdivision tags (${[...this.unread].slice(0, 5).join(', ')})`] : []),
    ];
  }
}
