/** Turns drags over the model into strokes. Any other drag still moves the camera. */
import '@babylonjs/core/Culling/ray.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Editor } from '../editor.ts';
import { mainCameraOf } from '../scene/camera-pose.ts';
import { MaskStroke } from '../mask/commands.ts';
import { MASK_COLOR, MASK_OPACITY, tintMask } from '../mask/tint.ts';
import type { Tool } from '../sculpt/brush.ts';
import { isReadyForStrokes, prepareSculpting, Stroke } from '../sculpt/commands.ts';

export type MaskTool = 'mask' | 'fill';

export interface Brush {
  tool: Tool | MaskTool | 'off';
  /** In CSS pixels. */
  radius: number;
  strength: number;
  /** In degrees, the sharpest edge that a fill crosses. */
  angle: number;
  /** Whether the mask's tools take it off. */
  erases: boolean;
}

export const isMaskTool = (tool: Brush['tool']): tool is MaskTool => tool === 'mask' || tool === 'fill';

/** The distance between two dabs of a stroke, in radii. */
const SPACING = 0.25;
/** On a slow machine, a quick drag gets no more dabs than this for one event. */
const MOST_DABS = 24;
const OPPOSITE = { raise: 'lower', lower: 'raise', smooth: 'smooth' } as const;

/** The brush in the user's hand. It is neither saved nor undone. */
export class BrushInput {
  readonly onChanged = new Observable<void>();
  brush: Brush = { tool: 'off', radius: 40, strength: 0.5, angle: 20, erases: false };
  private readonly canvas: HTMLCanvasElement;
  private readonly ring = document.createElement('div');
  private isPreparing = false;
  /** The mask changes when a stroke ends. Until then, this shows the stroke on the page. */
  private readonly trace = document.createElement('canvas');
  private removeTint?: () => void;
  private drag?: { stroke: Stroke | MaskStroke; pointer: number; x: number; y: number };

  constructor(private readonly editor: Editor) {
    this.canvas = editor.graphics.engine.getRenderingCanvas()!;
    this.ring.style.cssText =
      'position: fixed; pointer-events: none; translate: -50% -50%; box-sizing: border-box; border-radius: 50%; ' +
      'border: 1px solid #fff; outline: 1px solid #0008';
    this.trace.style.cssText = `position: fixed; inset: 0; pointer-events: none; opacity: ${MASK_OPACITY}`;
    // These run ahead of the camera's own listeners.
    addEventListener('pointerdown', (event) => this.begin(event), true);
    addEventListener('pointermove', (event) => this.move(event), true);
    addEventListener('pointerup', (event) => this.end(event), true);
    addEventListener('pointercancel', (event) => this.end(event), true);
    this.canvas.addEventListener('pointerleave', () => this.ring.remove());
    const follow = (isNewProject: boolean): void => {
      const { document } = editor.store;
      if (isNewProject) this.set({ tool: document?.example === 'sculpt' ? 'raise' : 'off' });
      else if (!isMaskTool(this.brush.tool) && !this.isPreparing && !isReadyForStrokes(document!))
        this.set({ tool: 'off' });
    };
    editor.store.onChanged.add(({ isNewProject }) => follow(isNewProject));
    // It is made while the page renders, which must change no state.
    queueMicrotask(() => follow(true));
  }

  set(changes: Partial<Brush>): void {
    this.brush = { ...this.brush, ...changes };
    if (changes.tool) {
      this.removeTint?.();
      this.removeTint = isMaskTool(changes.tool) ? tintMask(this.editor) : undefined;
    }
    if (changes.tool && changes.tool !== 'off' && !isMaskTool(changes.tool)) {
      this.isPreparing = true;
      void prepareSculpting(this.editor).then(() => (this.isPreparing = false));
    }
    this.onChanged.notifyObservers();
  }

  private begin(event: PointerEvent): void {
    if (this.brush.tool === 'off' || this.drag || event.target !== this.canvas || event.button !== 0) return;
    const { editor, brush } = this;
    const erases = brush.erases !== (event.ctrlKey || event.metaKey);
    const stroke = isMaskTool(brush.tool) ? new MaskStroke(editor, erases) : new Stroke(editor);
    const [x, y] = [event.clientX, event.clientY];
    if (!this.press(stroke, event, x, y)) return;
    this.drag = { stroke, pointer: event.pointerId, x, y };
    this.canvas.setPointerCapture(event.pointerId);
    event.stopPropagation();
  }

  private move(event: PointerEvent): void {
    const { drag, brush, ring } = this;
    if (brush.tool === 'off' || brush.tool === 'fill' || event.target !== this.canvas) return ring.remove();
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
    this.trace.remove();
    stroke.end();
  }

  private press(stroke: Stroke | MaskStroke, event: PointerEvent, x: number, y: number): boolean {
    const { tool, radius, strength, angle } = this.brush;
    const { scene } = this.editor.viewport;
    const { left, top, height } = this.canvas.getBoundingClientRect();
    const camera = mainCameraOf(scene)!;
    const ray = scene.createPickingRay(x - left, y - top, null, camera);
    const spread = (2 * radius * Math.tan(camera.fov / 2)) / height;
    if (stroke instanceof MaskStroke) {
      if (tool === 'fill') return stroke.fill(ray, angle);
      const isHit = stroke.press(ray, spread);
      if (isHit) this.traceDab(x, y, stroke.erases ? '#fff' : MASK_COLOR);
      return isHit;
    }
    if (tool === 'off' || isMaskTool(tool)) return false;
    return stroke.press(
      ray,
      event.shiftKey ? 'smooth' : event.ctrlKey || event.metaKey ? OPPOSITE[tool] : tool,
      spread,
      strength * (event.pointerType === 'pen' ? event.pressure : 1),
    );
  }

  private traceDab(x: number, y: number, color: string): void {
    const { trace } = this;
    if (!trace.isConnected)
      document.body.append(Object.assign(trace, { width: innerWidth, height: innerHeight }));
    const context = Object.assign(trace.getContext('2d')!, { fillStyle: color });
    context.beginPath();
    context.arc(x, y, this.brush.radius, 0, 2 * Math.PI);
    context.fill();
  }
}

const inputs = new WeakMap<Editor, BrushInput>();

export const brushInputOf = (editor: Editor): BrushInput =>
  inputs.get(editor) ?? inputs.set(editor, new BrushInput(editor)).get(editor)!;
