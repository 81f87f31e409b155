// Breaks a running install in each way that production will, and checks what Reins promises about it.
import { parseArgs } from 'node:util';
import { cutOff } from './cut-off.mjs';
import { fullDisk } from './full-disk.mjs';
import { hungProvider } from './hung-provider.mjs';
import { kill } from './kill.mjs';
import { outage } from './outage.mjs';
import { release } from './release.mjs';
import { slowClient } from './slow-client.mjs';
import { soak } from './soak.mjs';
import { startCluster } from './support/cluster.mjs';
import { createReport, HEADING } from './support/report.mjs';

const SCENARIOS = {
  release,
  kill,
  outage,
  'cut-off': cutOff,
  'full-disk': fullDisk,
  'slow-client': slowClient,
  'hung-provider': hungProvider,
  soak,
};
const USAGE = `npm run test:faults -- [${Object.keys(SCENARIOS).join('|')}]... [--short] [--seed 1] [--rounds 100]
--short runs each in miniature, and asserts no timing. REINS_LOG=error shows the servers' errors.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    short: { type: 'boolean' },
    seed: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '100' },
    help: { type: 'boolean' },
  },
});
if (
  values.help ||
  ![values.seed, values.rounds].every((text) => /^\d+$/.test(text)) ||
  positionals.some((name) => !Object.hasOwn(SCENARIOS, name))
) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}
// Servers, folders and mounts are removed on exit, which a bare signal would skip.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
process.setMaxListeners(0);

const [short, seed, rounds] = [values.short, Number(values.seed), Number(values.rounds)];
const broken = [];
try {
  const cluster = await startCluster();
  console.log(`Three replicas and a control server on PostgreSQL, Node ${process.version}, seed ${seed}\n\n${HEADING}`);
  for (const name of positionals.length ? positionals : Object.keys(SCENARIOS)) {
    const report = createReport(name, short, broken);
    const undoings = [];
    const started = performance.now();
    await SCENARIOS[name]({ cluster, report, short, seed, rounds, defer: (undo) => undoings.push(undo) });
    for (const undo of undoings.reverse()) await undo();
    report.figure('The scenario took, s', (performance.now() - started) / 1000);
  }
} catch (error) {
  // What a scenario left broken would fail the next ones too.
  console.error(error);
  broken.push(error.message);
}
const verdict = broken.length ? `Broken:\n${broken.map((line) => `- ${line}`).join('\n')}` : 'Every promise was kept.';
console.log(`\n${verdict}\nThe run took ${Math.round(process.uptime())} s.`);
process.exit(broken.length ? 1 : 0);
