// The virtual environment of the Python tests, with exactly the packages in python/requirements.txt.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/root.mjs';

export const FOLDER = path.join(ROOT, 'python');
const VENV = path.join(FOLDER, '.venv');
export const PYTHON = path.join(VENV, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

const succeeds = (command, ...parameters) =>
  spawnSync(command, parameters, { cwd: FOLDER, stdio: 'inherit' }).status === 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Makes it, from the interpreter in `PYTHON` or else python3, unless it is up to date. */
export function prepareEnvironment() {
  const interpreter = process.env.PYTHON || 'python3';
  const requirements = fs.readFileSync(path.join(FOLDER, 'requirements.txt'), 'utf8');
  const recipe = `${interpreter}\n${requirements}`;
  const stamp = path.join(VENV, '.recipe');
  if (fs.existsSync(PYTHON) && fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === recipe) return;

  console.error('Installing Python packages…');
  const isRecent = succeeds(interpreter, '-c', 'import sys; sys.exit(sys.version_info < (3, 10))');
  if (!isRecent || !succeeds(interpreter, '-m', 'venv', '--clear', VENV))
    fail(`These tests need Python 3.10 or newer, with venv. ${interpreter} is not that: name another in PYTHON.`);
  const pip = (...parameters) => succeeds(PYTHON, '-m', 'pip', 'install', '-q', ...parameters);
  const uv = (...parameters) => succeeds(PYTHON, '-m', 'uv', 'pip', ...parameters, '-q', '--no-python-downloads');
  // uv is many times faster, but does not read the mirror that pip may be set to.
  const byUv = pip(requirements.match(/^uv==\S+/m)[0]) && uv('sync', '--python', PYTHON, 'requirements.txt');
  if (!byUv && !pip('-r', 'requirements.txt')) fail('Could not install python/requirements.txt.');
  fs.writeFileSync(stamp, recipe);
}
