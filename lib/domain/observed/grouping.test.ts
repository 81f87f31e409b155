import { describe, expect, test } from 'vitest';
import { seeded } from '@/bench/support/random.mjs';
import { FILLINGS, valuesFor } from '@/test/support/filled-prompts.mjs';
import { NEXT_MESSAGE } from './blocks';
import { patternOf } from './pattern';
import { PatternIndex } from './pattern-index';

function groupsOf(texts: string[]): number[] {
  const index = new PatternIndex();
  return texts.map((text) => {
    const pattern = patternOf(text);
    if (index.find(pattern) === undefined) index.add(index.size, pattern);
    return index.find(pattern) as number;
  });
}

const RULES = 'You are the assistant of a tea shop. Be polite, keep to what you know, and never promise a refund. ';
const RETURNS = 'Returns are free within thirty days. You can print a label at home.\n\nDo not send opened tins.';
const BREWING = 'Green tea wants cooler water than black tea, and a shorter time in the pot.';
const LONG = Array.from(
  { length: 900 },
  (_, at) => `rule ${at.toString(26).replace(/\d/g, 'z')} holds for every shelf in the shop, always. `,
).join('');

describe('one prompt', () => {
  test.each<[string, (value: string) => string, string[]]>([
    ['a short one', (name) => `Greet ${name}.`, ['Ann', 'Bob de Vries', '李娜']],
    ['an empty value', (name) => `${RULES}The customer is ${name}.`, ['', 'Ann Lee', 'Bob']],
    ['a lower-case field', (city) => `${RULES}\ncity: ${city}\nBe brief.`, ['leeds', 'new york', '', '北京']],
    ['a quoted value', (item) => `${RULES}They are looking at "${item}" now.`, ['green tea', 'a cast iron pot']],
    [
      'a quotation of two sentences',
      (note) => `${RULES}They wrote "${note}" today.`,
      ['hello there. Where is it', 'thanks'],
    ],
    ['an address', (email) => `${RULES}Write to ${email} only.`, ['a@example.com', 'b.c+d@example.org']],
    ['a passage', (text) => `${RULES}\n\nContext:\n${text}\n\nAnswer from the context.`, [RETURNS, BREWING, '']],
    ['a passage at the end', (text) => `${RULES}Use the following documents.\n\n${text}`, [RETURNS, BREWING]],
    [
      'a passage after several sentences',
      (text) => `Use the following pieces of context to answer. ${RULES}${RULES}\n\n${text}`,
      [RETURNS, BREWING],
    ],
    [
      'a passage within a line',
      (text) => `${RULES}Use the following excerpt to help: ${text} Be brief.`,
      [BREWING, 'Pots are dear.'],
    ],
    ['a passage at the start', (text) => `Context: ${text}\n\n${RULES}`, [RETURNS, BREWING]],
    ['a tagged passage', (text) => `${RULES}<documents>${text}</documents>`, [RETURNS, `Write to us. ${BREWING}`]],
    [
      'a Chinese passage',
      (text) => `你是茶叶店客服。\n参考资料：\n${text}\n请根据资料回答。`,
      ['七天内可退货。', '绿茶宜用八十度的水。\n红茶用沸水。'],
    ],
    ['JSON', (json) => `${RULES}Their basket is ${json} today.`, ['{"a": [1, {"b": "}"}]}', '[]', "{'tea': None}"]],
    [
      'a second message',
      (text) => `${RULES}${NEXT_MESSAGE}${text}`,
      [BREWING.repeat(3), `Oolong is half way. ${BREWING}`.repeat(2)],
    ],
    [
      'a Chinese name',
      (name) => `你正在为${name}服务，请保持礼貌。`,
      ['高峰', '张伟', '张伟东', '司马青', '刘女士', ''],
    ],
    [
      'ordinary words beside a date',
      (words) => `${RULES}They bought ${words} on 2026-03-04.`,
      ['green tea', 'a cast iron pot', 'cups'],
    ],
    [
      'names that are words, beside an order number',
      (name) => `[${name} | A10023] 你是茶叶店的客服，说话要礼貌。`,
      ['黎明', '高兴', 'alice', '文章'],
    ],
    ['a huge one', (name) => `Hello ${name}. ${LONG} Sign off to ${name}.`, ['Ann', 'Mary Jane Watson']],
  ])('with %s is one group', (_name, fill, values) => {
    expect(groupsOf(values.map(fill))).toEqual(values.map(() => 0));
  });
});

describe('prompts stay apart', () => {
  test.each([
    ['short ones', ['You are a poet.', 'You are a chef.', 'You are a Poet.', 'You are a Chef.', 'You are a poet']],
    ['their first word', ['Summarize the text.', 'Translate the text.', 'Condense the text.', 'Expand the text.']],
    ['a language', ['Translate into French.', 'Translate into German.']],
    [
      'a role in Chinese',
      ['你是一名医生。', '你是一名律师。', '请用高兴的语气。', '请用严肃的语气。', '请简单回答。', '请回答。'],
    ],
    [
      'a task after a preamble',
      [`${LONG}Task: sell tea.`, `${LONG}Task: sell pots.`, `${RULES}Task: sell tea.`, RULES],
    ],
    [
      'a task after a passage',
      ['Summarise it.', 'Translate it.'].map((task) => `${RULES}Context: ${BREWING}\n\n${task}`),
    ],
    [
      'a task after a line of details',
      ['Sell teas.', 'Sell pots.'].map((task) => `${RULES}\nUser message: hello\n${task}`),
    ],
    ['a closing line', ['Handle teas.', 'Handle pots.'].map((task) => `${RULES}\nContext:\n${BREWING}\n\n${task}`)],
    ['a paragraph', ['teas', 'pots'].map((goods) => `${RULES}Keep this conversation short.\n\nWe sell ${goods}.`)],
    ['a task beside a date', ['Summarise', 'Translate'].map((task) => `${RULES}${task} the order of 2026-03-04.`)],
    ['a sentence after a date', ['teas', 'pots'].map((goods) => `${RULES}Today is 2026-03-04. We sell ${goods}.`)],
    [
      'a word in a long sentence with a date',
      ['short', 'tidy'].map(
        (word) =>
          `${RULES}For Ann on 2026-03-04, also make a list of the teas that she has bought before, and another ${word} list of those that she has not yet tried at all.`,
      ),
    ],
    ['all but a date', ['teas', 'pots'].map((goods) => `On 2026-03-04 we sell ${goods} to all who come by the shop.`)],
    ['an edited sentence', [RULES, RULES.replace('never', 'always'), RULES.replace('Be polite', 'Be frank')]],
    ['the shape of the reply', ['Reply as {"mood": ""}', 'Reply as {"topic": ""}', 'Say "yes".', 'Say "no".']],
    ['a second message', [RULES, `${RULES}${NEXT_MESSAGE}Be brief.`, `${RULES}${NEXT_MESSAGE}Be thorough.`]],
  ])('by %s', (_name, texts) => {
    expect(groupsOf(texts)).toEqual(texts.map((_, at) => at));
  });
});

test.each(Object.entries(FILLINGS))('near twins with values %s are one group each', (_way, filling) => {
  const random = seeded(7);
  const prompts = [
    ...['tea', 'pots', 'gifts', 'cups'].map((goods) => ['en', `${RULES}Help with ${goods}, and with nothing else.`]),
    ...['茶叶', '茶壶', '礼盒'].map((goods) => ['zh', `你是茶叶店的客服，说话要礼貌。只解答${goods}的问题。`]),
  ] as ['en' | 'zh', string][];
  const calls = Array.from({ length: 8 }, () => prompts).flat();
  const texts = calls.map(([language, text]) => filling[language](text, valuesFor(random, language)));
  expect(groupsOf(texts)).toEqual(calls.map((_, at) => at % prompts.length));
});

test.each(['{"a":', '<context>', 'Context: ', 'Ann ', '1 ', '王', 'a.', '\n', '"', NEXT_MESSAGE])(
  'a huge run of %j leaves a pattern of bounded size',
  (piece) => {
    expect(patternOf(piece.repeat(500_000 / piece.length)).tokens.length).toBeLessThan(40_002);
  },
);

test('remembered sentences give the pattern that a fresh reading gives', () => {
  const random = seeded(3);
  const memo = new Map();
  for (const filling of Object.values(FILLINGS))
    for (const salt of ['one', 'other', 'one'])
      for (const [language, text] of [
        ['en', RULES],
        ['en', ''],
        ['zh', '你是茶叶店的客服。说话要礼貌。'],
      ] as const) {
        const filled = filling[language](text, valuesFor(random, language));
        expect(patternOf(filled, salt, memo)).toEqual(patternOf(filled, salt));
      }
});
