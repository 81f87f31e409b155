import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';

/** Runs the rules on a small project in which each file imports a type from those listed for it. */
function check(imports) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-imports-'));
  for (const file of new Set(['app/page', 'components/page', ...Object.entries(imports).flat(2)])) {
    const lines = (imports[file] ?? []).map((to, at) => `import type { T as T${at} } from '@/${to}';\n`);
    fs.mkdirSync(path.join(folder, path.dirname(file)), { recursive: true });
    fs.writeFileSync(path.join(folder, `${file}.ts`), `${lines.join('')}export type T = 1;\n`);
  }
  fs.copyFileSync('tsconfig.json', path.join(folder, 'tsconfig.json'));
  const script = path.resolve('scripts/import-rules.mjs');
  const { status, stdout } = spawnSync(process.execPath, [script], { cwd: folder, encoding: 'utf8' });
  fs.rmSync(folder, { recursive: true });
  return { status, lines: stdout.trim().split('\n') };
}

test('imports that point one way pass, and wiring may name an extra', () => {
  const { status, lines } = check({
    'lib/domain/release/a': ['lib/domain/prompt/b', 'lib/domain/time'],
    'lib/control/extras/index': ['lib/control/extras/alerts/a'],
    'lib/control/extras/alerts/a': ['lib/domain/alerts/a', 'lib/control/core/releases/a'],
    'app/(panel)/(alerts)/page': ['components/extras/alerts/a'],
  });
  expect(lines).toEqual([expect.stringContaining('keep the rules')]);
  expect(status).toBe(0);
});

test('each planted fault is named, although only types are imported and no file lies on a cycle', () => {
  const { status, lines } = check({
    'lib/domain/one/deep/a': ['lib/domain/two/a'],
    'lib/domain/two/b': ['lib/domain/three/a'],
    'lib/domain/three/b': ['lib/domain/one/other/a'],
    'components/feature/a': ['components/feature/part/a'],
    'components/feature/part/b': ['components/feature/b'],
    'lib/serving/a': ['lib/control/base/a'],
    'lib/control/core/a': ['lib/domain/committee/a'],
    'lib/control/extras/lineage/a': ['lib/domain/alerts/a'],
  });
  expect(lines.map((line) => line.split(', as in')[0]).sort()).toEqual([
    'An extra imports another: lib/control/extras/lineage/a.ts → lib/domain/alerts/a.ts',
    'Folders lie on a cycle: components/feature/* → components/feature/part',
    'Folders lie on a cycle: components/feature/part → components/feature/*',
    'Folders lie on a cycle: lib/domain/one → lib/domain/two',
    'Folders lie on a cycle: lib/domain/three → lib/domain/one',
    'Folders lie on a cycle: lib/domain/two → lib/domain/three',
    'The core imports an extra: lib/control/core/a.ts → lib/domain/committee/a.ts',
    'lib/serving imports a layer above it: lib/serving/a.ts → lib/control/base/a.ts',
  ]);
  expect(status).toBe(1);
});
