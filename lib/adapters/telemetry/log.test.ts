import { expect, test } from 'vitest';
import { Problem } from '@/lib/domain/problem';
import { describeError } from './log';

const SECRET = 'private13800138000';
function thrownBy(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
}

test.each([
  ['bad JSON', thrownBy(() => JSON.parse(SECRET))],
  ["a query's arguments", new Error(`\nInvalid \`prisma.turn.create()\` invocation:\n{\n    at ${SECRET}\n}`)],
  ["the database's detail", Object.assign(new Error(`invalid input syntax: "${SECRET}"`), { detail: SECRET })],
  ['an address', new Error(`Cannot reach postgres://me:${SECRET}@db/x?key=${SECRET}`)],
  ["a provider's words", new Problem(502, 'upstream', { cause: { en: SECRET, zh: SECRET } })],
  ['a cause', new Error('Failed', { cause: SECRET })],
])('a logged error keeps its place and loses its values: %s', (_, error) => {
  const logged = JSON.stringify(describeError(error));
  expect(logged).not.toContain('private');
  expect(logged).toContain('log.test.ts');
});
