// Proves the incident tests: builds Reins with one guard taken out, and expects that incident's test to fail.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bundleServer, ROOT } from '../scripts/build.mjs';

/** Each guard, as the edit that removes it. */
const REMOVALS = [
  [1, 'the quality gate', 'lib/domain/quality/prompt-checks.ts', "rule !== 'limited'", "rule === 'share'"],
  [1, 'the emoji share', 'lib/runtime/guards/emoji.ts', 'style?.emoji_share ?? 1', '1'],
  [2, 'provenance', 'lib/runtime/guards/provenance.ts', "source === 'raw'", 'true'],
  [3, 'the claim', 'lib/runtime/stages/gate-actions.ts', "'denied' in claimed ?", 'false ?'],
  [3, 'the default scope', 'lib/runtime/actions/idempotency.ts', '(isDefault && idempotent)', 'isDefault'],
  [
    3,
    'the history of a failed turn',
    'lib/runtime/stages/commit.ts',
    'return kept.length ? kept : undefined',
    'return undefined',
  ],
  [4, 'the pacer', 'lib/runtime/stream/pacer.ts', 'if (!timer) flush();', 'flush();'],
  [
    5,
    'the fingerprint',
    'lib/control/core/bundles/build.ts',
    "fingerprintOf('bundle', lock)",
    "fingerprintOf('bundle', [lock.prompt, root.prompt.version ?? ''])",
  ],
];

const dist = path.join(ROOT, 'dist-without-guard');

const replacing = (file, guard, without) => ({
  name: 'remove-guard',
  setup: (build) =>
    build.onLoad({ filter: new RegExp(`${file}$`) }, (module) => {
      const source = fs.readFileSync(module.path, 'utf8');
      if (!source.includes(guard)) throw new Error(`${file} no longer holds "${guard}".`);
      return { contents: source.replace(guard, without), loader: 'ts' };
    }),
});

/** A crash in set-up would fail any test, so only a failed assertion counts. */
function failsAnAssertion(incident) {
  const report = path.join(dist, 'report.json');
  const parameters = [
    'run',
    'test/http/incidents.test.ts',
    '-t',
    `incident ${incident}:`,
    '--reporter=json',
    `--outputFile=${report}`,
  ];
  spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', ...parameters], {
    cwd: ROOT,
    env: { ...process.env, TEST_DIST: dist },
  });
  const { assertionResults } = JSON.parse(fs.readFileSync(report, 'utf8')).testResults[0];
  return assertionResults.some(({ failureMessages }) =>
    failureMessages.some((message) => message.startsWith('AssertionError')),
  );
}

let missed = 0;
for (const [incident, name, ...edit] of REMOVALS) {
  await bundleServer(dist, [replacing(...edit)]);
  const caught = failsAnAssertion(incident);
  console.log(
    `Incident ${incident}, without ${name}: ${caught ? 'its test fails, as it should' : 'ITS TEST DID NOT NOTICE'}`,
  );
  missed += Number(!caught);
}
fs.rmSync(dist, { recursive: true });
console.log(`${REMOVALS.length - missed} passed, ${missed} failed`);
process.exitCode = missed ? 1 : 0;
