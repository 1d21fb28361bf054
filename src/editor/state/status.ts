import { Observable } from '@babylonjs/core/Misc/observable.js';
import { CodeError } from './code.ts';

export interface Message {
  text: string;
  severity: 'info' | 'warning' | 'error';
  /** A button beside the text. */
  action?: { label: string; run(): Promise<void> };
}

/** What the editor is busy with, and what it has to tell the user. None of it is saved or undone. */
export class Status {
  readonly onChanged = new Observable<void>();
  /** Fires before `onChanged`, so that a listener can ask for a frame with no moment of `ready` in between. */
  readonly onTaskEnded = new Observable<void>();
  message?: Message;
  /** From the last run of the code. Dismissing its message leaves it. */
  codeError?: CodeError;
  /** Counts failures, after each of which the controls must show the document's values again. */
  failures = 0;
  /** Whether a task has the scene to itself. */
  isExclusive = false;
  private isDrawing = false;
  private tasks = 0;
  private queue: Promise<void> = Promise.resolve();

  /** The value of `<body data-state>`. */
  get state(): 'loading' | 'ready' | 'error' {
    if (this.isWorking || this.isDrawing) return 'loading';
    return this.message?.severity === 'error' ? 'error' : 'ready';
  }

  /** Whether a task is running or waiting. */
  get isWorking(): boolean {
    return this.tasks > 0;
  }

  setDrawing(isDrawing: boolean): void {
    this.isDrawing = isDrawing;
    this.onChanged.notifyObservers();
  }

  setMessage(message: Message | undefined): void {
    this.message = message;
    this.onChanged.notifyObservers();
  }

  /** Removes the message and the code's error. */
  clear(): void {
    this.codeError = undefined;
    this.setMessage(undefined);
  }

  warn(warnings: string[]): void {
    if (warnings.length > 0) this.setMessage({ text: warnings.join(' '), severity: 'warning' });
  }

  fail(error: unknown): void {
    this.failures++;
    if (error instanceof CodeError) this.codeError = error;
    this.setMessage({ text: error instanceof Error ? error.message : String(error), severity: 'error' });
  }

  /** Runs tasks one after another, and reports their errors. No frame is drawn meanwhile: the scene may be half built. */
  run(task: () => Promise<void>): Promise<void> {
    this.tasks++;
    this.queue = this.queue
      .then(task)
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.tasks--;
        this.onTaskEnded.notifyObservers();
        this.onChanged.notifyObservers();
      });
    this.onChanged.notifyObservers();
    return this.queue;
  }

  /** Runs a task that draws the scene itself. Edits are ignored meanwhile, and errors are the caller's. */
  runExclusive<Result>(task: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      void this.run(async () => {
        this.isExclusive = true;
        await task()
          .finally(() => (this.isExclusive = false))
          .then(resolve, reject);
      });
    });
  }
}
