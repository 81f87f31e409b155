import { expect, test } from 'vitest';
import { describeFinding, type Edits, type Finding, findChangesBetween, findChangesInPairs } from '.';

const figuresOf = (findings: Finding[]) =>
  findings.flatMap((finding) => (finding.kind === 'figure' ? finding.figures : []));
const compare = (live: string, candidate: string, edits?: Edits) =>
  findChangesInPairs([{ question: '?', live, candidate }], { edits });

test.each([
  ['配送费是12元。', '您好，本店配送费为 18 元。', '配送费: 12元 → 18 元'],
  ['The delivery fee is $12.', 'Our standard delivery fee is now $18.50!', 'delivery fee: $12 → $18.50'],
  ['A latte is $4, a mocha is $5.', 'A mocha is $5, a latte is $5.', 'latte: $4 → $5'],
  ['运费12元，起送价18元', '运费18元，起送价12元', '运费: 12元 → 18元; 起送价: 18元 → 12元'],
  ['满99元包邮', '满129元包邮', '满…包邮: 99元 → 129元'],
  ['支持七天无理由退货', '支持15天无理由退货', '支持: 七天 → 15天'],
  ['12元。', '运费是18元。', '运费: 12元 → 18元'],
  ['Refunds take 3-5 business days.', 'Refunds take two weeks.', 'Refunds: 3-5 business days → two weeks'],
  ['活动截止到2027年3月1日', '活动截止到3月8日', '活动截止: 2027年3月1日 → 3月8日'],
  ['The sale ends on March 1.', 'The sale ends on 8 March.', 'sale ends: March 1 → 8 March'],
  ['营业时间 9:00-18:00', '营业时间 9:00-21:00', '营业时间: 18:00 → 21:00'],
  ['客服电话：400-820-1234', '客服电话：400-820-4321', '客服电话: 400-820-1234 → 400-820-4321'],
  ['See https://example.com/a.', 'Read https://example.com/b.', 'See: https://example.com/a → https://example.com/b'],
  ['{"fee":12,"items":2}', '{"items":2,"fee":18}', 'fee: 12 → 18'],
  ['Total: 12.', 'Total: 18.', 'Total: 12 → 18'],
  ['1. 会员价 59 元', '2. 会员价 69 元', '会员价: 59 元 → 69 元'],
])('%s → %s', (live, candidate, expected) => {
  const figures = figuresOf(compare(live, candidate));
  expect(figures.map(({ subject, from, to }) => `${subject}: ${from} → ${to}`).join('; ')).toBe(expected);
});

test.each([
  ['押金1,000元', '押金 1000 元'],
  ['押金１２元', '押金¥12.00'],
  ['押金1万元', '押金10000块'],
  ['七天内可退', '7天内可退'],
  ['It ships in 24 hours.', 'It ships in one day.'],
  ['We close at 9pm.', 'We close at 21:00.'],
  ['发货日期2027-03-01', '发货日期2027年3月1日'],
  ['成立于1954年', '成立于1954年7月'],
  ['Call 400-820-1234.', 'Call +86 4008201234.'],
  ['See https://www.Example.com/a/', 'See example.com/a'],
  ['1. 打开应用\n2. 点击退款', '1. 登录\n2. 打开应用\n3. 点击退款'],
  ['Step 1: pay', 'Step 2: pay'],
  ['A small latte is $4.', 'A large latte is $5.'],
  ['运费12元', '押金18元'],
  ['运费12元', '运费12元，加急运费18元'],
  ['Sizes: 12 oz, 16 oz', 'Sizes: 16 oz, 12 oz'],
  ['Try the A15.', 'Try the A16.'],
])('no figure changed: %s → %s', (live, candidate) => {
  expect(compare(live, candidate)).toEqual([]);
});

test.each<[string[], string[], boolean]>([
  [['配送费 12 元'], ['配送费 18 元'], true],
  [['12'], ['18'], true],
  [['配送费 12 元'], [], true],
  [['配送费 12 元'], ['配送费 15 元'], false],
  [['配送费 12 元'], ['亲，配送费 12 元'], false],
  [[], ['18 天内可退', '满 180 元'], false],
  [[], [], false],
])('removing %j and adding %j explains it: %s', (removed, added, explained) => {
  expect(figuresOf(compare('配送费12元', '配送费18元', { removed, added }))).toMatchObject([{ explained }]);
});

test('the sentence speaks of edits only where there are some', () => {
  const told = (edits?: Edits) => compare('配送费12元', '配送费18元', edits).map(describeFinding);
  expect(told()).toEqual([{ en: '“配送费” went from 12元 to 18元.', zh: '“配送费”从 12元 变成了 18元。' }]);
  expect(told({ removed: [], added: [] })[0]?.en).toMatch(/which this release's edits do not explain\.$/);
});

test('a figure that many replies show is one finding, and no phrase', () => {
  const pairs = Array.from({ length: 40 }, (_, at) => ({
    question: `${at}`,
    live: '您好，配送费是12元，当天送达。',
    candidate: '您好，配送费是18元，当天送达。',
  }));
  expect(findChangesInPairs(pairs)).toMatchObject([{ kind: 'figure', candidate: 40, figures: [{ pairs: 40 }] }]);
});

test('the list is bounded, and starts with what is not explained', () => {
  const pairs = Array.from({ length: 30 }, (_, at) => ({
    question: `${at}`,
    live: `${100 + at}元`,
    candidate: `${200 + at}元`,
  }));
  const added = pairs.slice(0, -1).map(({ candidate }) => candidate);
  const findings = findChangesInPairs(pairs, { edits: { removed: [], added } });
  expect(findings).toMatchObject([{ omitted: 10 }]);
  expect(figuresOf(findings)[0]).toMatchObject({
    to: '229元',
    explained: false,
    examples: [{ live: 29, candidate: 29 }],
  });
});

test('without pairs, a figure changed only if each side agrees on its own', () => {
  const side = (...fees: number[]) => fees.map((fee) => ({ question: '运费多少？', reply: `运费是${fee}元。` }));
  expect(figuresOf(findChangesBetween(side(12, 12, 12), side(18, 18)))).toMatchObject([{ from: '12元', to: '18元' }]);
  expect(findChangesBetween(side(12, 12, 15), side(18, 18))).toEqual([]);
  expect(findChangesBetween(side(12, 12), side(18, 18, 12))).toEqual([]);
  expect(findChangesBetween(side(12), side(18))).toEqual([]);
});
