export const debugViews = ['shaded', 'wireframe', 'factors', 'normals', 'gradient'] as const;
export type DebugView = (typeof debugViews)[number];
