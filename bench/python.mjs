// `npm run bench -- python [calls]`: the Python client against raw httpx, through one real server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { FOLDER, PYTHON, prepareEnvironment } from '../test/python/environment.mjs';
import { startInstall } from '../test/python/install.mjs';

export default async function python([calls = '2000']) {
  prepareEnvironment();
  const { variables, stop } = await startInstall();
  const env = { ...process.env, ...variables, PYTHONPATH: path.join(FOLDER, 'src') };
  const child = spawn(PYTHON, [path.join(import.meta.dirname, 'python.py'), calls], { env, stdio: 'inherit' });
  [process.exitCode] = await once(child, 'exit').finally(stop);
}
