// Memory and processor time come from /proc, and so only on Linux.
import fs from 'node:fs';

/** Empty once the process has ended. */
function proc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const statOf = (pid) => proc(pid, 'stat').split(') ').at(-1).split(' ').map(Number);
const statusMegabytes = (pid, field) => Number(RegExp(`${field}:\\s*(\\d+)`).exec(proc(pid, 'status'))?.[1]) / 1024;

export const megabytes = (pid) => statusMegabytes(pid, 'VmRSS');
export const peakMegabytes = (pid) => statusMegabytes(pid, 'VmHWM');

export const childrenOf = (parent) =>
  fs
    .readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && statOf(pid)[1] === parent);

/** Of the process, and of its children that have ended. */
export function cpuMicroseconds(pid) {
  const [user, system, childUser, childSystem] = statOf(pid).slice(11);
  return (user + system + childUser + childSystem) * 10_000;
}
