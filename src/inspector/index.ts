/** Tessellation controls and statistics for Babylon's Inspector v2. */
export { tessellationPaneService, tessellationSectionsService } from './services.tsx';
