import { expose } from 'comlink';
import { Service } from './service.ts';

expose(new Service());

/** To an importer, this module is the text of its own bundle: see scripts/inline-script.cjs. */
export default '' as string;
