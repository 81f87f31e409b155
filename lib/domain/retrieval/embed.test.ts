import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Problem } from '../problem';
import { embedTexts } from './embed';

const failure = (kind) => new Problem(502, `model_${kind}`, { cause: { en: kind, zh: kind } });

test('whatever the limits of a server, each text gets the embedding of its own start, unless it is refused', async () => {
  const limits = fc.record({
    length: fc.integer({ min: 60, max: 2000 }),
    batch: fc.integer({ min: 1, max: 50 }),
    kind: fc.constantFrom('rejected', 'failed'),
  });
  const lengths = fc.array(fc.integer({ min: 0, max: 1990 }), { minLength: 1, maxLength: 50 });
  await fc.assert(
    fc.asyncProperty(limits, lengths, async ({ length, batch, kind }, sizes) => {
      const texts = sizes.map((size, at) => `${at}${at % 7 === 3 ? '!' : ''}${'x'.repeat(size)}`);
      async function embed(some) {
        if (some.length > batch || some.some((text) => text.length > length || text.includes('!'))) throw failure(kind);
        return some.map((text) => [Number.parseInt(text, 10), text.length]);
      }
      for (const [at, embedding] of (await embedTexts(embed, texts)).entries()) {
        const whole = texts[at].length;
        const kept = whole <= length ? whole : expect.toSatisfy((size) => size > length / 2);
        expect(embedding).toEqual(at % 7 === 3 ? [] : [at, kept]);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each(['failed', 'rejected', 'timeout', 'rate_limited', 'unauthorized'])(
  'a provider that fails every call (%s) has refused no text, and is soon left alone',
  async (kind) => {
    const embed = vi.fn(() => Promise.reject(failure(kind)));
    await expect(embedTexts(embed, ['a', 'b', 'c'])).rejects.toThrow(kind);
    expect(embed.mock.calls.length).toBeLessThan(3);
  },
);
