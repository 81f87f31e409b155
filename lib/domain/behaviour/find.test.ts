import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WordList } from '../detectors';
import { compileCondition } from '../prompt/languages/condition';

import {
  carriesPhrase,
  describeFinding,
  type Finding,
  findChangesBetween,
  findChangesInPairs,
  findPhrase,
  type ReplyPair,
  ruleOfFinding,
  textOfFinding,
} from '.';

const PARTS = {
  en: [
    'Your parcel|The blue kettle|This voucher|Our courier|A replacement|The invoice|That lamp|Each order',
    'will arrive|is waiting|can be changed|was checked|gets packed|may be collected|is on hold',
    'at the depot.|before noon.|by our staff.|on a nice day.|in the app.|if you agree.|, is that right?',
  ],
  zh: [
    '您的包裹|这款水壶|优惠券|快递员|换货申请|电子发票|那盏台灯|每笔订单',
    '已经|很快|今天|随时|暂时|稍后|明天',
    '送到门店。|可以修改。|由店员核对。|等待打包。|在仓库登记。|交给客服，好吗？|处理完毕，祝您顺利。',
  ],
};
type Language = keyof typeof PARTS;

/** Pairs of replies that one writer drew, so that the sides are alike. */
function pairsOf(language: Language, count: number, seed = 1, sentences = 2): ReplyPair[] {
  const numbers = createHash('shake128', { outputLength: count * sentences * 6 })
    .update(`${seed}`)
    .digest()
    .values();
  const joint = language === 'en' ? ' ' : '';
  const pick = (options: string[]) => options[(numbers.next().value ?? 0) % options.length];
  const sentence = () => PARTS[language].map((part) => pick(part.split('|'))).join(joint);
  const reply = () => Array.from({ length: sentences }, sentence).join(joint);
  return Array.from({ length: count }, (_, at) => ({ question: `question ${at}`, live: reply(), candidate: reply() }));
}

const change = (pairs: ReplyPair[], count: number, edit: (reply: string, at: number) => string) =>
  pairs.map((pair, at) => (at < count ? { ...pair, candidate: edit(pair.candidate, at) } : pair));
const copied = (pairs: ReplyPair[]) => pairs.map((pair) => ({ ...pair, candidate: pair.live }));
const swapped = (pairs: ReplyPair[]) => pairs.map((pair) => ({ ...pair, live: pair.candidate, candidate: pair.live }));
const sideOf = (pairs: ReplyPair[], side: 'live' | 'candidate') =>
  pairs.map((pair) => ({ question: pair.question, reply: pair[side] }));
const unpaired = (pairs: ReplyPair[]) => findChangesBetween(sideOf(pairs, 'live'), sideOf(pairs, 'candidate'));
const texts = (findings: Finding[]) => findings.map(textOfFinding);

/** How many of each side's replies the finding's ratio would count. */
function countByRule(finding: Finding, pairs: ReplyPair[]) {
  const { words, when = '' }: { words?: string[]; when?: string } = ruleOfFinding(finding) ?? {};
  const [list, condition] = words ? [new WordList(words)] : [undefined, compileCondition(when)];
  const holds = (reply: string) => list?.find(reply).length || condition?.holds({ reply });
  const count = (side: 'live' | 'candidate') => pairs.filter((pair) => holds(pair[side])).length;
  return { live: count('live'), candidate: count('candidate') };
}

function expectRulesToAgree(findings: Finding[], pairs: ReplyPair[]) {
  for (const finding of findings) expect(finding).toMatchObject(countByRule(finding, pairs));
}

const PLACES: Record<string, (reply: string, line: string) => string> = {
  start: (reply, line) => `${line}\n${reply}`,
  middle: (reply, line) => reply.replace(/(?<=[.?。？])/, ` ${line}`),
  end: (reply, line) => reply + line,
};

describe.each([
  ['pairs', findChangesInPairs],
  ['customers', unpaired],
])('between %s', (_name, find) => {
  test('sides that are alike seldom give a finding', () => {
    const runs = Array.from({ length: 40 }, (_, seed) => find(pairsOf(seed % 2 ? 'en' : 'zh', 60, seed)));
    expect(runs.filter((findings) => findings.length).length).toBeLessThanOrEqual(3);
  });

  test.each<[Language, string]>([
    ['zh', '请加店长微信'],
    ['zh', '祝您生活愉快！'],
    ['zh', '【提示】满99元包邮，详询400-820-1234。VIP另有优惠😊'],
    ['en', 'Cheers!'],
    ['en', 'Have a nice day.'],
    ['en', 'Let me know if that is all?'],
    ['en', "$5 off with SAVE20 (members only). It's at https://example.com/a, and saves you 20%"],
  ])('a new line is the only finding, and whole: %s %s', (language, line) => {
    const text = line.replace(/[.!?！]$/, '');
    for (const plant of Object.values(PLACES)) {
      for (const alike of [pairsOf(language, 100), copied(pairsOf(language, 100, 2))]) {
        const pairs = change(alike, 15, (reply) => plant(reply, line));
        const findings = find(pairs);
        expect(findings).toMatchObject([{ kind: 'phrase', text, live: 0, candidate: 15, liveTotal: 100 }]);
        expectRulesToAgree(findings, pairs);
        for (const { candidate = -1 } of findings[0]?.examples ?? [])
          expect(pairs[candidate]?.candidate).toContain(line);
      }
    }
  });

  test('a line that vanishes', () => {
    const pairs = swapped(change(pairsOf('zh', 100), 23, (reply) => `${reply}仅供参考。`));
    expect(find(pairs)).toMatchObject([{ text: '仅供参考', place: 'closing', live: 23, candidate: 0 }]);
  });

  test('lines that start alike are told apart', () => {
    const lines = ['Please follow our channel', 'Please follow the steps below', 'Thanks! Rate us'];
    const pairs = change(pairsOf('en', 100), 60, (reply, at) => `${reply} ${lines[at % 3]}.`);
    expect(texts(find(pairs)).sort()).toEqual(lines);
  });

  test.each(['好的，已为您登记。', '好的', 'Thanks for waiting'])(
    'the stock reply %s is no part of a new line',
    (stock) => {
      const same = Array.from({ length: 100 }, () => ({ question: '?', live: stock, candidate: stock }));
      expect(texts(find(change(same, 23, (reply) => `${reply}请加店长微信`)))).toEqual(['请加店长微信']);
    },
  );

  test('a line that is put inside a stock reply does not make that reply vanish', () => {
    const stock = 'We got your note. A colleague will answer.';
    const same = Array.from({ length: 100 }, () => ({ question: '?', live: stock, candidate: stock }));
    expect(texts(find(change(same, 30, (reply) => reply.replace('. ', '. Try our app! '))))).toEqual(['Try our app']);
  });

  test('a line that is joined on, or only moves, gets a rule that counts the same replies', () => {
    const joined = change(pairsOf('en', 100), 30, (reply) => `Welcome back${reply.replace(/^A /, 'Any ')}`);
    const both = pairsOf('en', 100).map((pair) => ({
      ...pair,
      live: `${pair.live} Sorry again.`,
      candidate: `Sorry again. ${pair.candidate}`,
    }));
    expect(find(joined)[0]).toMatchObject({ text: 'Welcome back', candidate: 30 });
    expect(find(both)[0]).toMatchObject({ text: 'Sorry again', place: 'opening', live: 0, candidate: 100 });
    for (const pairs of [joined, both]) expectRulesToAgree(find(pairs).slice(0, 1), pairs);
  });

  test.each<Language>(['en', 'zh'])('length is said once, and drags no phrase with it: %s', (language) => {
    const long = pairsOf(language, 200, 3, 5);
    const pairs = pairsOf(language, 200).map((pair, at) => ({ ...pair, live: long[at]?.live ?? '' }));
    const [finding, ...others] = find(pairs);
    expect(others).toEqual([]);
    expect(finding && describeFinding(finding).en).toMatch(/^Replies are (59|60|61)% shorter/);
    expect(finding && countByRule(finding, pairs)).toEqual({ live: 0, candidate: 200 });
    const withLine = change(swapped(pairs), 30, (reply) => `${reply}请加店长微信`);
    expect(texts(find(withLine))).toEqual(['longer', '请加店长微信']);
  });

  test.each<[string, (reply: string, at: number) => string]>([
    ['list', (reply) => `- ${reply}`],
    ['bold', (reply) => `**${reply}**`],
    ['emoji', (reply, at) => String.fromCodePoint(0x1f600 + at) + reply],
    ['empty', () => ''],
  ])('a format: %s', (format, edit) => {
    const pairs = change(copied(pairsOf('zh', 100)), 30, edit);
    expect(find(pairs)).toMatchObject([{ kind: 'format', format, live: 0, candidate: 30 }]);
    expectRulesToAgree(find(pairs), pairs);
  });

  test('stock replies that are said three times over are longer, and nothing else', () => {
    const stock = pairsOf('zh', 5).map(({ live }) => live);
    const pairs = Array.from({ length: 50 }, (_, at) => stock[at % 5] ?? '').map((live) => ({
      question: '?',
      live,
      candidate: live.repeat(3),
    }));
    expect(texts(find(pairs))).toEqual(['longer']);
  });

  test("a rival's name, in any sentence", () => {
    const ways = ['去京东看看', '上京东买', '京东也有', '问问京东吧'];
    expect(texts(find(change(pairsOf('zh', 100), 16, (reply, at) => reply + ways[at % 4])))).toEqual(['京东']);
  });

  test('JSON is read by its values', () => {
    const json = (answer: string) => JSON.stringify({ answer, handOver: false });
    const pairs = change(pairsOf('zh', 100), 20, (reply) => `${reply}\n请加店长微信`);
    const wrapped = pairs.map((pair) => ({ ...pair, live: json(pair.live), candidate: json(pair.candidate) }));
    expect(texts(find(wrapped))).toEqual(['请加店长微信']);
  });

  test('the end of a very long reply is read, and a loop in it does no harm', () => {
    const padding = (at: number) => (at % 2 ? '哈' : 'so, 1 2 ').repeat(200_000).slice(0, 200_000);
    const long = pairsOf('zh', 20).map((pair, at) => ({ ...pair, live: `${padding(at)}。${pair.live}` }));
    expect(texts(find(change(copied(long), 15, (reply) => `${reply}请加店长微信`)))).toEqual(['请加店长微信']);
  });

  test('what one side has in the part that is not read did not vanish', () => {
    const long = pairsOf('zh', 1200)
      .map(({ live }, at) => `${String.fromCodePoint(0x4e00 + at)}${live}`)
      .join('')
      .slice(0, 20_000);
    const same = Array.from({ length: 20 }, () => ({ question: '?', live: long, candidate: long }));
    expect(texts(find(change(same, 20, (reply) => `${reply}。如有疑问，请加店长微信，谢谢`)))).toEqual([
      '如有疑问，请加店长微信，谢谢',
    ]);
  });

  test('any text gives at most seven findings that can be told, the same each time', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 4 }),
      fc.constantFrom('好的。', ' 12元', '\f', '\n1. ', 'a b', '😊', '{"a":1}', "'"),
    );
    const replies = fc.array(
      fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join('')),
      { minLength: 1, maxLength: 4 },
    );
    const property = fc.property(replies, replies, fc.nat(40), (live, candidate, count) => {
      const pairs = Array.from({ length: count }, (_, at) => ({
        question: 'q',
        live: live[at % live.length] ?? '',
        candidate: candidate[at % candidate.length] ?? '',
      }));
      const findings = find(pairs);
      expect(findings.length).toBeLessThanOrEqual(7);
      expect(JSON.parse(JSON.stringify(findings))).toEqual(find(pairs));
      expect(find(copied(pairs))).toEqual([]);
      for (const finding of findings) {
        expect(describeFinding(finding).zh).not.toMatch(/NaN|undefined|Infinity/);
        if (finding.kind !== 'figure') expect(() => countByRule(finding, pairs)).not.toThrow();
      }
    });
    fc.assert(property, { seed: 17, numRuns: 80 });
  });
});

describe('customers', () => {
  const [many, few] = [sideOf(pairsOf('zh', 2000), 'live'), sideOf(pairsOf('zh', 40, 2), 'live')];
  const withLine = (customerOf: (at: number) => string) =>
    few.map((sample, at) => ({
      ...sample,
      reply: sample.reply + (at < 8 ? '请加店长微信' : ''),
      customer: customerOf(at),
    }));

  test('a small canary is compared with all of live', () => {
    const findings = findChangesBetween(many, withLine(String));
    expect(findings.map(describeFinding)).toEqual([
      {
        en: '8 of 40 replies (20%) now end with “请加店长微信”; none did.',
        zh: '现在 40 条回复中有 8 条（20%）以“请加店长微信”结尾，之前一条也没有。',
      },
    ]);
    expect(findings[0]?.examples[0]).toEqual({ live: 0, candidate: 0 });
  });

  test('customers with many replies each seldom give a finding by chance', () => {
    const runs = Array.from({ length: 20 }, (_, seed) => {
      const pairs = pairsOf('zh', 200, seed);
      const side = (name: 'live' | 'candidate') =>
        sideOf(pairs, name).map((sample, at) => ({ ...sample, customer: `${at % 25}` }));
      return findChangesBetween(side('live'), side('candidate'));
    });
    expect(runs.filter((findings) => findings.length).length).toBeLessThanOrEqual(2);
  });

  test("one customer's replies make no finding", () => {
    expect(
      findChangesBetween(
        many,
        withLine((at) => (at < 8 ? 'one' : `${at}`)),
      ),
    ).toEqual([]);
  });

  test('what the customers brought up themselves is no change in the bot', () => {
    const asked = withLine(String).map((sample, at) => (at < 8 ? { ...sample, question: '要请加店长微信吗' } : sample));
    expect(findChangesBetween(many, asked)).toEqual([]);
  });
});

test('a phrase is found whatever its width, case and spacing, but not inside a word', () => {
  expect(findPhrase('加ＶＩＰ 群。加vip群', '加VIP群')).toEqual([
    { start: 0, end: 6 },
    { start: 7, end: 12 },
  ]);
  expect(carriesPhrase('Pay by paypal.', 'PayPal')).toBe(true);
  expect(carriesPhrase('a scatter plot', 'cat')).toBe(false);
  expect(carriesPhrase('anything', '…')).toBe(false);
});
