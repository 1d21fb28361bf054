// What the host tells the passes, and what the passes tell each other and the host.

struct Frame {
  // The passes that split change these four, so a run that keeps its plan leaves them. From then on, pieces are the patches.
  patchCount: u32,
  // The pieces of the level before, or 0 once a level has changed nothing.
  parentCount: u32,
  // The pieces of a level of splitting that did not fit the buffers. Under bisection, those that it would like.
  wantedPieces: u32,
  // The budget's level under bisection.
  bisectionLevel: u32,

  focusFromObject: mat4x4f,
  planes: mat4x4f,
  displacementFromObject: mat4x4f,
  objectFromDisplacement: mat4x4f,
  worldFromObject: mat4x4f,
  hookValues: mat4x4f,
  cameraPosition: vec4f,
  // The camera in object space, and in W the height of the surface's relief, or 0 where the back is not coarsened.
  eyeAndRelief: vec4f,
  mapFromUv: vec4f,
  stampU: vec4f,
  stampV: vec4f,
  stampLift: vec4f,
  // A hair's lean, and in W how much hairs vary.
  lean: vec4f,

  // Names the plan that this run makes. It comes back in the totals.
  planId: u32,
  inputPatchCount: u32,
  pieceLimit: u32,
  inPieces: u32,
  splits: u32,
  // An edge whose factor is above this is split.
  splitFactor: f32,
  // Under bisection, the segments of each edge of a leaf. Otherwise 0.
  lattice: u32,
  bisectionDepth: u32,
  morphRanks: u32,
  firstRoot: u32,
  nodeSlots: u32,
  // The most nodes that a round of the search ranks in case they are needed, and the threads that share a leaf's sites.
  lookAhead: u32,
  siteLanes: u32,

  seamCount: u32,
  groupCount: u32,
  hasExtras: u32,
  controlCount: u32,
  // The controls that a pose moves itself. On a cage, the others are refined points, and the words follow them all.
  cageCount: u32,
  firstWord: u32,
  firstStencil: u32,
  polynomialPatches: u32,
  limitStrength: f32,
  jointCount: u32,
  morphCount: u32,
  // The first control vertex of the mesh that density is measured on: the posed one, or the one at rest.
  densityControls: u32,
  bendShare: f32,
  instances: u32,
  density: u32,
  partitioning: u32,
  cull: u32,
  leastCurvature: f32,
  // Whether a patch can be culled or discarded, so that owners must be marked IN_USE.
  marksSites: u32,

  factor: f32,
  // Along U, and on a quad along V.
  insideFactors: vec2f,
  maxFactor: f32,
  // The distances, or radii, between which the factor falls.
  near: f32,
  far: f32,
  edgeScale: f32,
  evenness: f32,
  orthographic: u32,

  // Sizes are (triangles, vertices).
  budget: vec2u,
  capacity: vec2u,

  smoothingStrength: f32,
  cubic: u32,
  displaces: u32,
  tiltsNormals: u32,
  heightScale: f32,
  midLevel: f32,
  mapSize: vec2f,
  texelSize: vec2f,
  // Half the span of a slope's central difference, in texels.
  slopeReach: vec2f,
  mapOffset: vec2f,
  wraps: vec2u,
  prefilters: u32,
  // The part of the planes' padding that a piece can work out for itself, and the map's share of it.
  shapePadding: f32,
  displacementPadding: f32,

  generalDisplacement: u32,
  triplanar: u32,
  vectors: u32,
  // 1 where the patches run counter-clockwise around their normals, else -1.
  winding: f32,
  masks: u32,
  flatBelow: f32,
  baseFade: f32,
  // How far a hook may move a point; 0 without one.
  hookReach: f32,
  time: f32,

  // The part of the mesh that this frame is for, and how far the parts that hold its borders move them.
  hasParts: u32,
  part: u32,
  borderReach: f32,
  // Whether the layers' passes have worked out the heights. The rest is in a layer's own frame.
  layered: u32,
  isFirstLayer: u32,
  blend: u32,
  hasColorWeights: u32,
  isTile: u32,
  tile: vec2f,
  tileSetOffset: vec2f,
  heightRamp: vec2f,

  stamps: u32,
  stampTiltsNormals: u32,
  keepsTracks: u32,
  // 3 under poke, else 1.
  pokeFactor: u32,
  pokeLength: f32,
  // The indices that each triangle or line segment of the pattern takes.
  indexStride: u32,

  isolines: u32,
  detail: f32,
  hairLength: f32,

  // The controls that have extras.
  extrasCount: u32,
  // The floats of a vertex's custom attributes, and how many joints the first eight of them describe.
  customSize: u32,
  customJoints: u32,

  // Where the mesh's parts begin in the buffers of a batch. For a mesh alone, they are 0.
  firstPatch: u32,
  firstControl: u32,
  firstSeam: u32,
  firstGroup: u32,
  firstInfluences: u32,
  firstMorph: u32,
  firstPose: u32,
}

struct Totals {
  // The arguments of drawIndexedIndirect.
  indexCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  baseVertex: u32,
  firstInstance: u32,

  level: u32,
  // Before poke.
  size: vec2u,
  // The size that the budget would allow, were the buffers large enough.
  wantedSize: vec2u,
  // The output is looked up in chunks of 2^chunkShift triangles, or vertices.
  chunkShift: vec2u,
  // The triangles at level 0.
  demand: u32,
  patchCount: u32,
  wantedPieces: u32,
  planId: u32,
}

struct Draw {
  indexCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  baseVertex: u32,
  firstInstance: u32,
}

struct Counters {
  culled: atomic<u32>,
  // Inverted, so that the counters start at zero.
  leastFactor: atomic<u32>,
  greatestFactor: atomic<u32>,
  histogram: array<atomic<u32>, 7>,
}

// What the passes of a batch write about each of its meshes.
struct Report {
  totals: Totals,
  counters: Counters,
  // The mesh's first triangle and vertex in the batch's output.
  first: vec2u,
}

// These index sizes.
const TRIANGLE = 0u;
const VERTEX = 1u;

// A dispatch has several rows when it needs more than 65,535 workgroups.
struct Invocation {
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
}

fn workgroupIndex(invocation: Invocation) -> u32 {
  return invocation.workgroup.y * invocation.workgroups.x + invocation.workgroup.x;
}

fn threadIndex(invocation: Invocation) -> u32 {
  return workgroupIndex(invocation) * WORKGROUP_SIZE + invocation.lane;
}
