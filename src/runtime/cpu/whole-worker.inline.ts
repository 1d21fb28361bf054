/** The worker with all its code, that for cages too. A page downloads it only where the usual one will not do. */
import { expose } from 'comlink';
import { installLimit } from '../../core/cpu/install-limit.ts';
import { Service } from './service.ts';

installLimit();
expose(new Service());

/** To an importer, this module is the text of its own bundle: see scripts/inline-script.cjs. */
export default '' as string;
