/** Turns drags over the model into strokes. Any other drag still moves the camera. */
import '@babylonjs/core/Culling/ray.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Editor } from '../editor.ts';
import type { Tool } from '../sculpt/brush.ts';
import { isReadyForStrokes, prepareSculpting, Stroke } from '../sculpt/commands.ts';

export interface Brush {
  tool: Tool | 'off';
  /** In CSS pixels. */
  radius: number;
  strength: number;
}

/** The distance between two dabs of a stroke, in radii. */
const SPACING = 0.25;
/** On a slow machine, a quick drag gets no more dabs than this for one event. */
const MOST_DABS = 24;
const OPPOSITE = { raise: 'lower', lower: 'raise', smooth: 'smooth' } as const;

/** The brush in the user's hand. It is neither saved nor undone. */
export class BrushInput {
  readonly onChanged = new Observable<void>();
  brush: Brush = { tool: 'off', radius: 40, strength: 0.5 };
  private readonly canvas: HTMLCanvasElement;
  private readonly ring = document.createElement('div');
  private isPreparing = false;
  private drag?: { stroke: Stroke; pointer: number; x: number; y: number };

  constructor(private readonly editor: Editor) {
    this.canvas = editor.graphics.engine.getRenderingCanvas()!;
    this.ring.style.cssText =
      'position: fixed; pointer-events: none; translate: -50% -50%; box-sizing: border-box; border-radius: 50%; ' +
      'border: 1px solid #fff; outline: 1px solid #0008';
    // These run ahead of the camera's own listeners.
    addEventListener('pointerdown', (event) => this.begin(event), true);
    addEventListener('pointermove', (event) => this.move(event), true);
    addEventListener('pointerup', (event) => this.end(event), true);
    addEventListener('pointercancel', (event) => this.end(event), true);
    this.canvas.addEventListener('pointerleave', () => this.ring.remove());
    const follow = (isNewProject: boolean): void => {
      const { document } = editor.store;
      if (isNewProject) this.set({ tool: document?.example === 'sculpt' ? 'raise' : 'off' });
      else if (!this.isPreparing && !isReadyForStrokes(document!)) this.set({ tool: 'off' });
    };
    editor.store.onChanged.add(({ isNewProject }) => follow(isNewProject));
    // It is made while the page renders, which must change no state.
    queueMicrotask(() => follow(true));
  }

  set(changes: Partial<Brush>): void {
    this.brush = { ...this.brush, ...changes };
    if (changes.tool && changes.tool !== 'off') {
      this.isPreparing = true;
      void prepareSculpting(this.editor).then(() => (this.isPreparing = false));
    }
    this.onChanged.notifyObservers();
  }

  private begin(event: PointerEvent): void {
    if (this.brush.tool === 'off' || this.drag || event.target !== this.canvas || event.button !== 0) return;
    const [stroke, x, y] = [new Stroke(this.editor), event.clientX, event.clientY];
    if (!this.press(stroke, event, x, y)) return;
    this.drag = { stroke, pointer: event.pointerId, x, y };
    this.canvas.setPointerCapture(event.pointerId);
    event.stopPropagation();
  }

  private move(event: PointerEvent): void {
    const { drag, brush, ring } = this;
    if (brush.tool === 'off' || event.target !== this.canvas) return ring.remove();
    const size = `${2 * brush.radius}px`;
    Object.assign(ring.style, {
      left: `${event.clientX}px`,
      top: `${event.clientY}px`,
      width: size,
      height: size,
    });
    if (!ring.isConnected) document.body.append(ring);
    if (drag?.pointer !== event.pointerId) return;
    event.stopPropagation();
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    const step = Math.max((SPACING * brush.radius) / Math.hypot(dx, dy), 1 / MOST_DABS);
    for (let count = Math.floor(1 / step); count > 0; count--)
      this.press(drag.stroke, event, (drag.x += step * dx), (drag.y += step * dy));
  }

  private end(event: PointerEvent): void {
    if (this.drag?.pointer !== event.pointerId) return;
    const { stroke } = this.drag;
    this.drag = undefined;
    event.stopPropagation();
    stroke.end();
  }

  private press(stroke: Stroke, event: PointerEvent, x: number, y: number): boolean {
    const { tool, radius, strength } = this.brush;
    if (tool === 'off') return false;
    const { scene } = this.editor.viewport;
    const { left, top, height } = this.canvas.getBoundingClientRect();
    const camera = scene.activeCamera!;
    return stroke.press(
      scene.createPickingRay(x - left, y - top, null, camera),
      event.shiftKey ? 'smooth' : event.ctrlKey || event.metaKey ? OPPOSITE[tool] : tool,
      (2 * radius * Math.tan(camera.fov / 2)) / height,
      strength * (event.pointerType === 'pen' ? event.pressure : 1),
    );
  }
}

const inputs = new WeakMap<Editor, BrushInput>();

export const brushInputOf = (editor: Editor): BrushInput =>
  inputs.get(editor) ?? inputs.set(editor, new BrushInput(editor)).get(editor)!;
