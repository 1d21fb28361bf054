export interface Frames {
  /** The median time that a frame keeps the main thread busy. */
  cpuMilliseconds: number;
  /** From one frame to the next, with neither the CPU nor the GPU more than two frames ahead, and without vsync. */
  frameMilliseconds: number;
  /** The most in a frame. */
  dispatches: number;
  /** What is drawn: the mean and the most over the orbit. */
  triangles: number;
  mostTriangles: number;
  bufferBytes: number;
}

export interface SceneRow {
  name: string;
  plain: Frames;
  tessellated: Frames;
}

export interface SceneResults {
  adapter: string;
  software: boolean;
  /** The budget of the largest scene. */
  budget: number;
  rows: SceneRow[];
}
