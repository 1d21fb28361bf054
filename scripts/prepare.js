// npm runs this to pack the package or to install it from git, which need a build. It also runs it after installing
// a clone's own dependencies, which needs none.
import { execSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

const { npm_command: command, npm_config_local_prefix: project = '.' } = process.env;
const isOwnInstall = !['pack', 'publish'].includes(command) && realpathSync(project) === realpathSync('.');

// Standard output is npm's, as in `npm pack --json`.
if (!isOwnInstall) execSync('npm run build', { stdio: ['ignore', 2, 2] });
