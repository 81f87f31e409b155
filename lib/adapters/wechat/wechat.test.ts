import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KEYS, seal } from '../../../test/support/mock-wechat.mjs';
import { decryptCallback, readCallback } from './callback';
import { readEntry } from './incoming';
import { MOST_BYTES, splitReply } from './split';

const SEEDED = { seed: 8, numRuns: 150 };

describe('callbacks', () => {
  test("opens WeCom's own sample", () => {
    const keys = {
      corpId: 'wx5823bf96d3bd56c7',
      token: 'QDG6eK',
      aesKey: 'jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C',
    };
    const query = new URLSearchParams(
      'msg_signature=5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3&timestamp=1409659589&nonce=263014780',
    );
    const echo = 'P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==';
    expect(decryptCallback(keys, query, echo)).toBe('1616140317555161061');
  });

  test('opens a message of any length and script', () => {
    const lengths = Array.from({ length: 65 }, (_, length) => ['x'.repeat(length)] as [string]);
    const opens = (message: string) => {
      const { query, ciphertext } = seal(KEYS, message);
      expect(decryptCallback(KEYS, query, ciphertext)).toBe(message);
    };
    fc.assert(fc.property(fc.string({ unit: 'grapheme', maxLength: 200 }), opens), { ...SEEDED, examples: lengths });
  });

  test.each([{ token: 'other' }, { corpId: 'ww0123456789abcde0' }, { aesKey: 'z'.repeat(43) }])(
    'refuses %o',
    (other) => {
      const { query, ciphertext } = seal({ ...KEYS, ...other }, 'hello');
      expect(decryptCallback(KEYS, query, ciphertext)).toBeUndefined();
    },
  );

  test('refuses any change to the ciphertext or the query', () => {
    const { query, ciphertext } = seal(KEYS, 'hello');
    for (let at = 0; at < ciphertext.length; at++)
      expect(decryptCallback(KEYS, query, `${ciphertext.slice(0, at)}-${ciphertext.slice(at + 1)}`)).toBeUndefined();
    for (const name of query.keys()) {
      const changed = new URLSearchParams(query);
      changed.set(name, '一');
      expect(decryptCallback(KEYS, changed, ciphertext)).toBeUndefined();
    }
  });

  test('keeps values as text, expands no entity, and refuses what is not its XML', () => {
    const read = (xml: string) => {
      const { query, body } = seal(KEYS, xml);
      return readCallback(KEYS, query, body);
    };
    expect(read('<xml><Event>kf_msg_or_event</Event><Token>007&amp;</Token><OpenKfId>1e3</OpenKfId></xml>')).toEqual({
      hasMessages: true,
      token: '007&amp;',
      account: '1e3',
    });
    expect(read('<!DOCTYPE xml [<!ENTITY a "b">]><xml><Token>&a;</Token></xml>')).toBeUndefined();
    for (const body of ['', '{}', '<xml><Encrypt>a</Encrypt><Encrypt>b</Encrypt></xml>', '<a>'.repeat(20_000)])
      expect(readCallback(KEYS, new URLSearchParams(), body)).toBeUndefined();
  });
});

test.each([
  ['text', { origin: 3, text: { content: '在吗' } }, { kind: 'customer', text: '在吗' }],
  ['a picture', { origin: 3, msgtype: 'image', image: {} }, { kind: 'customer', text: undefined }],
  ['a place', { origin: 3, msgtype: 'location', location: { name: '西湖' } }, { text: '[位置] 西湖' }],
  ["a person's words", { origin: 5, text: { content: '您好' } }, { kind: 'staff' }],
  ['an unknown origin', { origin: 6, text: { content: '您好' } }, undefined],
  ['an event', { origin: 3, msgtype: 'event', event: { event_type: 'enter_session' } }, undefined],
  ['another account', { origin: 3, open_kfid: 'other', text: { content: '在吗' } }, undefined],
])('reading %s', (_, fields, expected) => {
  const entry = { msgid: 'm', send_time: 1, msgtype: 'text', open_kfid: 'wk', external_userid: 'u', ...fields };
  expect(readEntry(entry, 'wk')).toEqual(expected && expect.objectContaining(expected));
});

describe('splitting', () => {
  const NOTICE = '（未完）';
  const segmenter = new Intl.Segmenter();
  const characters = (texts: string[]) =>
    texts.flatMap((text) =>
      text.split(/\s+/).flatMap((word) => [...segmenter.segment(word)].map(({ segment }) => segment)),
    );

  test('keeps within the limits, and loses and breaks no character', () => {
    const piece = fc.constantFrom('好', 'word', ' ', '。', '，', '\n', '\n\n', '👨‍👩‍👧', '🇨🇳', 'e\u0301', '𠮷', '3.5');
    const run = fc.tuple(piece, fc.integer({ min: 1, max: 150 })).map(([text, times]) => text.repeat(times));
    const keeps = (runs: string[], most: number) => {
      const text = runs.join('');
      const { parts, rest } = splitReply(text, most, NOTICE);
      expect(parts.length).toBeLessThanOrEqual(most);
      expect(parts.filter((part) => !part || Buffer.byteLength(part) > MOST_BYTES)).toEqual([]);
      expect(parts.at(-1)?.endsWith(NOTICE) ?? false).toBe(rest !== '');
      const sent = parts.map((part) => part.replace(NOTICE, ''));
      expect(characters([...sent, rest]).join('|')).toBe(characters([text]).join('|'));
    };
    const property = fc.property(fc.array(run, { maxLength: 25, size: 'max' }), fc.integer({ min: 1, max: 5 }), keeps);
    fc.assert(property, { ...SEEDED, numRuns: 60 });
  });

  test('breaks at a paragraph before a sentence, and not inside a price', () => {
    const [first, second] = ['七天内可退货。'.repeat(60), '运费由我们承担。'.repeat(60)];
    expect(splitReply(`${first}\n\n${second}`, 5, NOTICE).parts).toEqual([first, second]);
    for (const part of splitReply('It costs 1,299.50 yuan. '.repeat(200), 5, NOTICE).parts)
      expect(part).toMatch(/yuan\.$/);
  });

  test('fills one message to the byte, and packs tighter before it holds anything back', () => {
    expect(splitReply('x'.repeat(2048), 1, NOTICE)).toEqual({ parts: ['x'.repeat(2048)], rest: '' });
    expect(splitReply(`${'好。'.repeat(180)}\n\n`.repeat(3), 2, NOTICE).rest).toBe('');
  });

  test('gets through one character that is longer than a message', () => {
    const text = `a${'\u0301'.repeat(3000)}`;
    expect(splitReply(text, 5, NOTICE).parts.join('')).toBe(text);
  });
});
