import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFileAtomic, writeFileAtomicSync } from './atomic-file';

test('a write that fails halfway leaves the file as it was, and no draft', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'file');
  async function* cutShort() {
    yield 'half';
    throw new Error('cut short');
  }

  writeFileAtomicSync(file, 'old');
  await expect(writeFileAtomic(file, cutShort())).rejects.toThrow('cut short');
  expect(fs.readFileSync(file, 'utf8')).toBe('old');
  expect(fs.readdirSync(folder)).toEqual(['file']);

  await writeFileAtomic(file, 'new', { mode: 0o600, flush: true });
  expect(fs.readFileSync(file, 'utf8')).toBe('new');
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});
