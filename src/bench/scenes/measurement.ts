export const SIXTY_A_SECOND = 1000 / 60;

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

/** One way to draw the rock's relief. Triangles and the image error, in percent, are means over a few views. */
export interface TechniqueRow extends Pick<Frames, 'cpuMilliseconds' | 'frameMilliseconds' | 'triangles'> {
  name: string;
  imageError: number;
  /** All buffers and textures of its scene. */
  gpuBytes: number;
}

export interface Memory {
  /** All buffers and textures of the page's device. */
  gpuBytes: number;
  /** The JavaScript heap with its array buffers, after a collection. */
  heapBytes: number;
}

/** A walk round the editor's tiled world. Times are in milliseconds, from the end of one frame to that of the next. */
export interface WorldWalk {
  frames: number;
  /** Until the timed walk ends. */
  tilesLoaded: number;
  /** In the mean. */
  triangles: number;
  cpuMedian: number;
  median: number;
  percentile99: number;
  worst: number;
  /** The time of the slowest 60 frames in a row. */
  slowestSecond: number;
  /** The frames that took longer than a 60th of a second. */
  lateFrames: number;
  /** After each lap. */
  memory: Memory[];
}

/** Two rows of the editor's comparison, for one example. Image errors are in percent. */
export interface EqualImages extends Record<'edge' | 'adaptive', { triangles: number; imageError: number }> {
  title: string;
  /** What adaptive density was set to, for as many triangles. */
  errorPixels: number;
}

/** Creating a large mesh, and drawing it until it is settled. */
export interface Stall {
  backend: 'WebGPU' | 'WebGL 2';
  /** The input's, and the result's. */
  triangles: number;
  drawn: number;
  createMilliseconds: number;
  /** The longest that the main thread could take no other task, in milliseconds. */
  creating: number;
  firstFrames: number;
}
