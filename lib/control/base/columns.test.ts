import fs from 'node:fs';
import { expect, test } from 'vitest';

const namesIn = (folder, suffix, pattern) =>
  new Set(
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(suffix))
      .flatMap((file) => [...fs.readFileSync(`${folder}/${file}`, 'utf8').matchAll(pattern)].map(([, name]) => name)),
  );

// The generated client is not type-checked, so a name that nobody declares would silently be `any`.
test('each type that the schema names is declared, and no other', () => {
  const named = namesIn('prisma/schema', '.prisma', /^ +\/\/\/ \[(\w+)\]$/gm);
  expect(named.size).toBeGreaterThan(20);
  expect(namesIn('lib/control', 'columns.ts', /^ {4}type (\w+) =/gm)).toEqual(named);
});
