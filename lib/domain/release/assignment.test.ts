import { hash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, bucket, isInRollout, type Serving } from './assignment';

const USERS = Array.from({ length: 20_000 }, (_, user) => String(user));

test('a bucket is the first six bytes of SHA-256 over "salt:unit", modulo 10,000', () => {
  const check = fc.property(fc.string(), fc.string({ unit: 'grapheme' }), (salt, unit) => {
    expect(bucket(salt, unit)).toBe(hash('sha256', `${salt}:${unit}`, 'buffer').readUIntBE(0, 6) % 10_000);
  });
  fc.assert(check, { seed: 1 });
});

test('a share gets its part of the users, and two canaries pick them independently', () => {
  const [one, other] = ['one', 'other'].map((salt) => new Set(USERS.filter((user) => isInRollout(salt, user, 20))));
  expect(one.size / USERS.length).toBeCloseTo(0.2, 1.8);
  expect([...one].filter((user) => other.has(user)).length / one.size).toBeCloseTo(0.2, 1.4);
});

test('raising the share only adds users', () => {
  const percent = fc.integer({ min: 0, max: 100 });
  const property = fc.property(
    fc.string(),
    percent,
    percent,
    (user, one, other) =>
      !isInRollout('salt', user, Math.min(one, other)) || isInRollout('salt', user, Math.max(one, other)),
  );
  fc.assert(property, { seed: 3 });
});

test('a conversation keeps its arm while the share grows, and an anonymous call gets live', () => {
  const shares = [
    { at: 100, percent: 1 },
    { at: 200, percent: 90 },
  ];
  const canary = { release: 'new', bundle: 'b', percent: 90, salt: 'salt', shares, by: 'user' };
  const serving = { live: { release: 'old', bundle: 'a' }, canary, pinned: new Map() } as Serving;
  const user = USERS.find((one) => isInRollout('salt', one, 90) && !isInRollout('salt', one, 1));
  const arms = [50, 150, 250].map((conversationStartedAt) => assign(serving, { user, conversationStartedAt }).arm);
  expect(arms).toEqual(['canary', 'live', 'canary']);
  expect(assign(serving, {})).toEqual({ release: 'old', bundle: 'a', arm: 'live' });
});
