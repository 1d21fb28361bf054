/** Draws the cages over the scene, and lets a click pick their edges. It is no part of the scene, or of any export. */
import { Observable } from '@babylonjs/core/Misc/observable.js';
import { SHARP } from '../../core/subdivision/cage.ts';
import { withCreases } from '../cage/creases.ts';
import { CageEdges, creaseWarnings, edgeAt, type ScreenEdge } from '../cage/edges.ts';
import { edit } from '../commands.ts';
import type { Editor } from '../editor.ts';
import type { Part } from '../scene/content.ts';

/** A pointer that moves further than this while it is down turns the camera, and picks nothing. */
const CLICK_PIXELS = 4;
const PICKED_COLOR = '#3df5ff';

/** White where smooth, and then from yellow to red. Low values, which change the shape most, get most of the range. */
const colorOf = (sharpness: number): string =>
  sharpness > 0 ? `hsl(${Math.round(65 - 75 * Math.sqrt(sharpness / SHARP))} 100% 55%)` : '#fff';

export class CageOverlay {
  readonly onPicked = new Observable<void>();
  private readonly canvas = document.createElement('canvas');
  private readonly sceneCanvas: HTMLCanvasElement;
  private readonly cages = new WeakMap<Part, { inputs: unknown[]; cage: CageEdges }>();
  /** The keys of the picked edges, by the index of their part. */
  private readonly picked = new Map<number, Set<number>>();
  private pickedIn?: Part[];
  private shown: (ScreenEdge & { index: number })[] = [];

  constructor(private readonly editor: Editor) {
    this.sceneCanvas = editor.graphics.engine.getRenderingCanvas()!;
    this.canvas.id = 'cage';
    this.canvas.style.cssText =
      'position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none';
    editor.graphics.engine.onEndFrameObservable.add(() => this.draw());
    let down = [0, 0];
    this.sceneCanvas.addEventListener('pointerdown', ({ clientX, clientY }) => (down = [clientX, clientY]));
    this.sceneCanvas.addEventListener('pointerup', (event) => {
      const isClick = Math.hypot(event.clientX - down[0], event.clientY - down[1]) <= CLICK_PIXELS;
      if (isClick && event.button === 0 && this.canvas.isConnected) this.pick(event);
    });
    editor.frames.invalidate();
  }

  /** That of each picked edge. */
  get sharpness(): number[] {
    if (this.pickedIn !== this.editor.sync.content?.parts) return [];
    return [...this.picked].flatMap(([index, keys]) =>
      this.cageOf(index).edges.flatMap(({ key, sharpness }) => (keys.has(key) ? sharpness : [])),
    );
  }

  get warnings(): string[] {
    const { store, sync } = this.editor;
    return creaseWarnings(sync.content!.parts, store.document!.creases, (index) => this.cageOf(index));
  }

  sharpenPicked(sharpness: number): void {
    const creases = { ...this.editor.store.document!.creases };
    for (const [index, keys] of this.picked)
      creases[index] = this.cageOf(index).edited(creases[index] ?? [], keys, sharpness);
    edit(this.editor, { creases });
  }

  private cageOf(index: number): CageEdges {
    const [settings, { parts }] = [this.editor.store.document!, this.editor.sync.content!];
    const [part, angle] = [withCreases(settings, parts, index), settings.subdivision?.creaseAngle];
    const inputs = [part.creases, angle, part.mesh.getVerticesData('position')?.length];
    if (!this.cages.get(parts[index])?.inputs.every((input, k) => input === inputs[k]))
      this.cages.set(parts[index], { inputs, cage: new CageEdges(part, angle) });
    return this.cages.get(parts[index])!.cage;
  }

  private pick({ offsetX, offsetY, shiftKey }: PointerEvent): void {
    const hit = edgeAt(this.shown, offsetX, offsetY);
    if (!shiftKey) this.picked.clear();
    // Creases are stored by their places in the mesh without its mask.
    if (hit && !this.pickedIn![hit.index].maskGroups) {
      const keys = this.picked.get(hit.index) ?? new Set();
      if (!keys.delete(hit.edge.key)) keys.add(hit.edge.key);
      this.picked.set(hit.index, keys);
    }
    this.paint();
    this.onPicked.notifyObservers();
  }

  private draw(): void {
    const { canvas, sceneCanvas } = this;
    const { store, sync, viewport, status } = this.editor;
    if (status.isExclusive) return;
    if (!store.document?.showCage || store.document.mode !== 'subdivision' || !sync.content)
      return canvas.remove();
    if (!canvas.isConnected) sceneCanvas.after(canvas);
    const { parts } = sync.content;
    if (parts !== this.pickedIn) this.picked.clear();
    this.pickedIn = parts;
    const clipFromWorld = viewport.scene.getTransformMatrix();
    this.shown = parts.flatMap(({ mesh }, index) =>
      mesh.isDisposed() || !mesh.isEnabled()
        ? []
        : this.cageOf(index)
            .project(clipFromWorld, sceneCanvas.clientWidth, sceneCanvas.clientHeight)
            .map((shown) => ({ ...shown, index })),
    );
    this.paint();
  }

  private paint(): void {
    const { canvas, sceneCanvas } = this;
    canvas.width = sceneCanvas.clientWidth * devicePixelRatio;
    canvas.height = sceneCanvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineCap = 'round';
    for (const isFront of [false, true]) {
      const paths = new Map<string, Path2D>();
      for (const { edge, line, index } of this.shown.filter((shown) => shown.isFront === isFront)) {
        const color = this.picked.get(index)?.has(edge.key) ? PICKED_COLOR : colorOf(edge.sharpness);
        const path = paths.get(color) ?? paths.set(color, new Path2D()).get(color)!;
        path.moveTo(line[0], line[1]);
        path.lineTo(line[2], line[3]);
      }
      for (const [color, path] of paths) {
        const width = color === PICKED_COLOR ? 3.5 : color === colorOf(0) ? 1 : 2;
        context.globalAlpha = isFront || color === PICKED_COLOR ? 1 : 0.15;
        // The dark rim keeps a line visible on a model of its own colour.
        Object.assign(context, { strokeStyle: '#0007', lineWidth: width + 1.5 }).stroke(path);
        Object.assign(context, { strokeStyle: color, lineWidth: width }).stroke(path);
      }
    }
  }
}

const overlays = new WeakMap<Editor, CageOverlay>();

export const cageOverlayOf = (editor: Editor): CageOverlay =>
  overlays.get(editor) ?? overlays.set(editor, new CageOverlay(editor)).get(editor)!;
