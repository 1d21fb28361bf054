/** What a mesh needs once it has instances, or several cameras. `SceneContext` downloads it for the first such mesh. */
export { CopySorter } from '../../runtime/copies/copy-sorter.ts';
export { CpuLists, GpuLists } from './instance-lists.ts';
