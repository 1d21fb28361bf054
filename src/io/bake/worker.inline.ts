/** To an importer, this module is the text of its own bundle. In Node, in-node.ts gives it a `port`. */
import { expose, type Endpoint } from 'comlink';
import { Tasks, type Input } from './tasks.ts';

const service = {
  tasks: undefined as Tasks | undefined,
  load(input: Input): void {
    service.tasks = new Tasks(input);
  },
};

expose(service, (globalThis as { port?: Endpoint }).port);

export default '';
