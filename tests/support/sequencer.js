import Sequencer from '@jest/test-sequencer';
import { isSlow } from './quick.cjs';

/**
 * Starts with the files that need a browser. With no earlier times to go by, jest starts with the largest files, and a
 * short one that takes a minute would run last, beside an idle worker.
 */
export default class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isSlow(b.path) - isSlow(a.path));
  }
}
