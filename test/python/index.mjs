// `npm run test:python`: ruff, mypy, and then pytest against one real server. Arguments go to pytest, and skip the checks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { FOLDER, PYTHON, prepareEnvironment } from './environment.mjs';
import { startInstall } from './install.mjs';

/** Not `spawnSync`: the mock provider answers from this process. */
async function run(parameters, variables) {
  const env = { ...process.env, PYTHONUTF8: '1', ...variables };
  const [code] = await once(spawn(PYTHON, ['-m', ...parameters], { cwd: FOLDER, stdio: 'inherit', env }), 'exit');
  if (code !== 0) process.exitCode = 1;
}

const options = process.argv.slice(2);
prepareEnvironment();
if (!options.length) {
  const sources = ['--config', 'pyproject.toml', '.', '../examples', '../bench'];
  await run(['ruff', 'check', ...sources]);
  await run(['ruff', 'format', '--check', ...sources]);
  await run(['mypy']);
}
const install = await startInstall();
await run(['pytest', '-q', ...options], install.variables).finally(install.stop);
