import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';

const PYTHON = process.env.PYTHON || 'python3';

/** Why tests with this package must be skipped, if they must. It is also printed, since a skip is easily missed. */
export function lacksPackage(name) {
  const finds = `import importlib.util as u; assert u.find_spec("${name}")`;
  if (spawnSync(PYTHON, ['-c', finds]).status === 0) return;
  const reason = `${PYTHON} cannot import ${name}. Set PYTHON to an interpreter that has had "pip install ${name}".`;
  process.stderr.write(`SKIPPED: ${reason}\n`);
  return reason;
}

/** Resolves to what it printed, and rejects with its traceback unless it exits with 0. */
export const runPython = (parameters, variables) =>
  promisify(execFile)(PYTHON, ['-B', ...parameters], { env: { ...process.env, PYTHONUTF8: '1', ...variables } });
