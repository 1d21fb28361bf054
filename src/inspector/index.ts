/** Tessellation controls and statistics for Babylon's Inspector v2. */
export { ChoiceLine, NumberLine, SwitchLine } from './spec-lines.tsx';
export {
  BudgetLine,
  DensityLines,
  DisplacementLines,
  SmoothingLines,
  type DisplacementOptions,
} from './setting-lines.tsx';
export { createSidePaneService, tessellationPaneService, tessellationSectionsService } from './services.tsx';
export { SceneStatistics } from './statistics-lines.tsx';
export { ViewLines } from './view-lines.tsx';
