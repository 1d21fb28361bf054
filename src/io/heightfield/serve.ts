import { expose, transfer } from 'comlink';
import type { ImageFormat, Opener } from '../images/formats.ts';
import { readField, type HeightFieldOptions, type ReadField } from './read-field.ts';

export type Service = (format: ImageFormat, file: Blob, options: HeightFieldOptions) => Promise<ReadField>;

/** Makes this worker read these formats. To an importer, the worker's module is the text of its own bundle. */
export function serve(openers: Partial<Record<ImageFormat, Opener>>): string {
  const service: Service = async (format, file, options) => {
    const field = await readField(openers[format]!, file, options);
    return transfer(field, [field.data.buffer]);
  };
  expose(service);
  return '';
}
