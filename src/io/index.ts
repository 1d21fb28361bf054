export { checkModel, type CheckOptions, type ModelCheck } from '../model/check.ts';
export { closeIntoSolid, type CloseOptions } from '../model/close.ts';
export type { Channel, ImageFile, ImageSource, Texels } from '../model/model.ts';
export type { MaterialData, Model, ModelMesh, TextureData } from '../model/model.ts';
export { projectModel, type ProjectedModel, type ProjectOptions } from '../model/project-model.ts';
export type { Simplification } from '../model/simplify.ts';
export { tessellateModel } from '../model/tessellate.ts';
export {
  bakeModel,
  bakePieces,
  type BakedModel,
  type BakedPieces,
  type BakeOptions,
  type ModelSettings,
} from './bake/bake-model.ts';
export type { BakeSettings } from './bake/settings.ts';
export { suggestHeight } from '../model/thickness.ts';
export { loadHeightField, type HeightFieldOptions } from './heightfield/load-height-field.ts';
export { readModel, type OpenedModel } from './read/read-model.ts';
export type { Format } from './write/formats.ts';
export { writeModel, type OnStep, type WriteOptions, type WrittenModel } from './write/write-model.ts';
