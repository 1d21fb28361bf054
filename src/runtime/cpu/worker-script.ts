/** The worker's text. The built library puts it together from code that the page has anyway: see scripts/shared-code.js. */
export { default } from './worker.inline.ts';
