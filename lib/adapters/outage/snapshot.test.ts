import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openSnapshot } from './snapshot';

test('a rollback reaches a shared snapshot through a replica that missed the release', async () => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const open = () => openSnapshot(root, undefined, pino({ level: 'silent' }));
  const [cutOff, other] = [await open(), await open()];
  await cutOff.write('serving', 'good');
  await other.write('serving', 'rolled back');
  await cutOff.write('serving', 'good');
  expect(await other.read('serving')).toBe('good');
});
