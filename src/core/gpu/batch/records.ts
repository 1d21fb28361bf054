/** The members' `Frame` records. Only the span that has changed is uploaded. */
import type { ResolvedView } from '../../settings/view.ts';
import { frameLayout } from '../buffers.ts';
import type { Arena } from './arena.ts';
import type { Starts } from './inputs.ts';

const WORDS = frameLayout.byteLength / 4;
const [FOCUS, PLANES, EYE, WORLD, CAMERA, EDGE_SCALE, ORTHOGRAPHIC, TIME, BUDGET, PATCH_COUNT] = [
  'focusFromObject',
  'planes',
  'eyeAndRelief',
  'worldFromObject',
  'cameraPosition',
  'edgeScale',
  'orthographic',
  'time',
  'budget',
  'patchCount',
].map((name) => frameLayout.offsetOf(name));

export class Records {
  private integers = new Uint32Array(0);
  private floats = new Float32Array(0);
  private first = Infinity;
  private end = 0;

  set(at: Starts, frame: ArrayBuffer): void {
    frameLayout.write(
      {
        firstPatch: at.patch,
        firstControl: at.control,
        firstSeam: at.seam,
        firstGroup: at.group,
        firstInfluences: at.influences,
        firstMorph: at.morph,
        firstPose: at.pose,
      },
      frame,
    );
    const first = this.change(at);
    this.integers.set(new Uint32Array(frame), first);
  }

  clear(at: Starts): void {
    const first = this.change(at);
    this.integers.fill(0, first, first + WORDS);
  }

  /** With no patches, the passes leave a member out. */
  setPatchCount(at: Starts, count: number): void {
    const first = this.change(at);
    this.integers[first + PATCH_COUNT] = count;
  }

  /** Whether `move` would leave what a plan depends on. */
  plansAlike({ member }: Starts, view: ResolvedView, budget: number, followsFocus: boolean): boolean {
    const { floats, integers } = this;
    const first = WORDS * member;
    if (integers[first + BUDGET] !== Math.floor(budget)) return false;
    for (let k = 0; k < 16; k++) {
      if (floats[first + PLANES + k] !== Math.fround(view.planes[k])) return false;
      if (k < 4 && floats[first + EYE + k] !== Math.fround(view.eyeAndRelief[k])) return false;
      if (followsFocus && floats[first + FOCUS + k] !== Math.fround(view.focusFromObject[k])) return false;
    }
    return (
      !followsFocus ||
      (floats[first + EDGE_SCALE] === Math.fround(view.edgeScale) &&
        integers[first + ORTHOGRAPHIC] === Number(view.orthographic))
    );
  }

  /** The fields that may change in every frame. */
  move(at: Starts, view: ResolvedView, budget: number): void {
    const first = this.change(at);
    const { floats, integers } = this;
    for (let k = 0; k < 16; k++) {
      floats[first + FOCUS + k] = view.focusFromObject[k];
      floats[first + PLANES + k] = view.planes[k];
      floats[first + WORLD + k] = view.worldFromObject[k];
    }
    for (let k = 0; k < 3; k++) floats[first + CAMERA + k] = view.cameraPosition[k];
    for (let k = 0; k < 4; k++) floats[first + EYE + k] = view.eyeAndRelief[k];
    floats[first + EDGE_SCALE] = view.edgeScale;
    floats[first + TIME] = view.time;
    integers[first + ORTHOGRAPHIC] = Number(view.orthographic);
    integers[first + BUDGET] = budget;
  }

  upload(arena: Arena): void {
    if (this.first < this.end)
      arena.write('frames', this.first, this.integers.subarray(WORDS * this.first, WORDS * this.end));
    [this.first, this.end] = [Infinity, 0];
  }

  /** Returns the record's first word. */
  private change({ member }: Starts): number {
    if (WORDS * member >= this.integers.length) {
      const longer = new Uint32Array(2 * WORDS * (member + 1));
      longer.set(this.integers);
      [this.integers, this.floats] = [longer, new Float32Array(longer.buffer)];
    }
    this.first = Math.min(this.first, member);
    this.end = Math.max(this.end, member + 1);
    return WORDS * member;
  }
}
