import fs from 'node:fs';
import path from 'node:path';

export const DEBIAN = '/usr/lib/postgresql';

/** On PATH, or where Debian keeps servers. */
export function findProgram(name) {
  const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const servers = ['/usr/sbin', ...versions.map((version) => `${DEBIAN}/${version}/bin`)];
  return [...process.env.PATH.split(path.delimiter), ...servers].map((at) => path.join(at, name)).find(fs.existsSync);
}

/** For `skipIf`. It says so, so that a skip is not taken for a pass. */
export function lacks(...programs) {
  const missing = programs.filter((name) => !findProgram(name));
  if (missing.length) process.stderr.write(`\nSKIPPED: tests that need ${missing.join(' and ')}, not installed.\n`);
  return missing.length > 0;
}
