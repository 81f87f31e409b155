import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyTally, figuresOf } from '../metrics/tally';
import { ratioOfOneTurn } from '../ratio/ratio';
import { logMeanAbove } from '../statistics/evidence';
import { momentsIn } from '../statistics/mean-difference';
import { backstopOf } from './backstop';
import { sumOutcomes } from './blocks';
import { showsHarm } from './decide';
import { explainHarm } from './explain';
import { scorerOf } from './outcomes';
import { postReleaseAlertOf, waitsOf } from './post-release';
import { rangesOf } from './ranges';
import { tallyEvents } from './tally-events';
import { addBlock, metricsOf, newEvidence } from './watch';
import { weakenedWatches } from './weakened-watch';

const WORDS = { words: ['Acme'], worse: 'up' };
const SALE = { event: 'sold', worse: 'down' };
const watchWith = (settings, count = 1, ranges = {}) => ({
  metrics: ['error', 'emoji'],
  slowMs: 1000,
  ranges,
  definitions: Array.from({ length: count }, (_, at) => ({ ...settings, id: `own${at + 1}`, number: at + 1 })),
});
const turn = (ratio?, startedAt = 0) => ({
  startedAt,
  latencyMs: 1,
  cost: null,
  question: '',
  feedback: [],
  measures: { '#1': ratio },
});

test('own ratios together weigh as much as the built-in ones, whatever their windows', () => {
  const weights = (watch) => metricsOf(watch).map(({ weight }) => weight);
  expect(weights(watchWith(SALE, 4))).toEqual([1, 1, 0.5, 0.5, 0.5, 0.5]);
  expect(weights(watchWith({ ...WORDS, worse: 'neither' }, 4))).toEqual([1, 1]);
  expect(weights(watchWith(SALE, 2, { own1: { intended: 'down' }, own2: { intended: 'up' } }))).toEqual([1, 1, 2]);
  const metrics = metricsOf(watchWith(SALE, 4));
  expect(Math.exp(newEvidence(metrics, false).harm.log)).toBeCloseTo(0.5);
  expect(Math.exp(newEvidence(metrics, false, metrics.slice(-1)).harm.log)).toBeCloseTo(0.125);
});

test.each([
  ['more mentions', WORDS, [30, 4], 'own1: 30 of 200 canary conversations (15%), against 4 of 200 live ones (2%)'],
  ['fewer mentions', WORDS, [4, 30], undefined],
  ['fewer sales', SALE, [20, 60], 'own1: 20 of 200 canary conversations (10%), against 60 of 200 live ones (30%)'],
  ['more sales', SALE, [60, 20], undefined],
])('the verdict on %s', (_name, settings, events, sentence) => {
  const evidence = newEvidence(metricsOf(watchWith(settings)), false);
  addBlock(evidence, { percent: 50, units: [200, 200], draws: [200, 200], totals: { '#1': events } });
  expect(showsHarm(evidence, {}) ? explainHarm(evidence, {}).explanation.en.split('. ')[0] : undefined).toBe(sentence);
});

test('a guard hides neither a word that appears nor one that vanishes', () => {
  const met = (worse, after, before) =>
    scorerOf(watchWith({ ...WORDS, worse }), false)([turn(ratioOfOneTurn(after, before))], 0)['#1'];
  expect([met('up', false, true), met('down', false, true), met('down', true, false), met('down', true, true)]).toEqual(
    [1, 0, 0, 1],
  );
});

test('more judged turns are no more chances to be caught, and a conversation with none is left out', () => {
  const score = scorerOf(watchWith({ judge: 'It is rude', worse: 'up' }), true);
  const judged = (flags) => flags.map((flag) => turn(ratioOfOneTurn(flag)));
  const units = Array.from({ length: 100 }, (_, at) => [
    { canary: true, draw: (at + 0.5) / 100, turns: judged([true, false, false, false]) },
    { canary: false, draw: (at + 0.5) / 100, turns: judged([at % 4 === 0]) },
    { canary: false, draw: 0, turns: [turn()] },
  ]).flat();
  expect(sumOutcomes(units, ({ turns, draw }) => score(turns, draw))).toMatchObject({
    '#1': [25, 25],
    '#1.count': [100, 100],
  });
});

test.each([
  ['the same scores are no harm, however the draws fall', [100, 100], false],
  ['lower ones are', [60, 140], true],
])('%s', (_name, sums, isHarm) => {
  const evidence = newEvidence(metricsOf(watchWith({ score: 'helpful', worse: 'down' })), false);
  const totals = { '#1': [65, 135], '#1.count': [200, 200], '#1.sum': sums };
  addBlock(evidence, { percent: 50, units: [300, 300], draws: [300, 300], totals });
  expect(showsHarm(evidence, {})).toBe(isHarm);
});

test('the backstop waits for a sale before it counts it as missing', () => {
  const customers = [0, 50].map((startedAt) => ({
    canary: true,
    draw: 0,
    conversations: [[turn(undefined, startedAt)]],
  }));
  expect(tallyEvents(customers, watchWith(SALE), 10)['#1']).toMatchObject({ n1: 1, x1: 0 });
});

const arms = (x1, n1, x0, n0) => ({ '#1': { x1, n1, x0, n0 } });
test.each([
  ['12 of 12 against none', WORDS, 1, { tally: arms(12, 12, 0, 12) }, 'harm'],
  ['the same among 100 ratios', WORDS, 100, { tally: arms(12, 12, 0, 12) }, 'doubt'],
  ['15 of 15 among 100 ratios', WORDS, 100, { tally: arms(15, 15, 0, 15) }, 'harm'],
  ['a rate that triples at 100%', WORDS, 1, { tally: arms(300, 1000, 0, 0), before: arms(0, 0, 50, 1000) }, 'doubt'],
  ['most customers at 100%', WORDS, 1, { tally: arms(80, 100, 0, 0), before: arms(0, 0, 5, 100) }, 'harm'],
  ['sales that all but stop', SALE, 1, { tally: arms(2, 40, 12, 40) }, 'doubt'],
  ['sales that rise at 100%', SALE, 1, { tally: arms(90, 100, 0, 0), before: arms(0, 0, 5, 100) }, undefined],
])('the backstop on %s', (_name, settings, count, period, found) => {
  expect(Object.keys(backstopOf(metricsOf(watchWith(settings, count)), period, period))[0]).toBe(found);
});

test('an intended fall excuses one release, unless a minimum bounds it', () => {
  const again = (range) => rangesOf({ ratios: { sold: range } }, { ratios: { sold: range } }).sold.intended;
  expect([
    again({ intended: 'down' }),
    again({ intended: 'down', min: 0 }),
    again({ intended: 'down', min: 0.1 }),
  ]).toEqual([undefined, undefined, 'down']);
});

test('the evidence on a mean is worth at most 1 where that mean is at the limit, however skewed', () => {
  const property = fc.property(fc.integer({ min: 1, max: 99 }), fc.integer({ min: 0, max: 99 }), (chance, percent) => {
    const [p, low] = [chance / 100, percent / 100];
    const worth = (value) => Math.exp(logMeanAbove(momentsIn([value]), 1));
    expect(p * worth((1 - (1 - p) * low) / p) + (1 - p) * worth(low)).toBeLessThanOrEqual(1 + 1e-9);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['more mentions', WORDS, 100, 10, 'own1: 20% since this release went live, against 2% before.'],
  ['as many', WORDS, 14, 10, undefined],
  ['sales that stop', SALE, 5, 150, 'own1: 1% since this release went live, against 30% before.'],
  ['sales that are slow to come in', SALE, 100, 150, undefined],
])('after promotion: %s', (_name, settings, now, before, sentence) => {
  const figures = (count) => ({
    ...figuresOf(emptyTally()),
    turns: 500,
    ratios: { own1: { count, total: 500, countBeforeGuards: count } },
  });
  const period = { figures: figures(now), settled: new Map([['own1', figures(now)]]), latest: [] };
  expect(postReleaseAlertOf(watchWith(settings), period, figures(before))?.explanation.en).toBe(sentence);
});

test.each([
  ['a removal', undefined, undefined, 'will not be watched in this release: Mei removed it 3 hours ago'],
  ['a removal that was undone', undefined, WORDS, undefined],
  ['a new name', { ...WORDS, name: 'Rivals' }, 'same', undefined],
  ['more words', { ...WORDS, words: ['Acme', 'Zenith'] }, 'same', undefined],
  ['other words', { ...WORDS, words: ['Zenith'] }, 'same', 'took words out of it'],
  ['other prompts', { ...WORDS, prompts: ['sales'] }, 'same', 'took this prompt out of it'],
  ['no direction', { ...WORDS, worse: 'neither' }, 'same', 'changed which way is worse'],
  ['the question for the reply', { ...WORDS, in: 'question' }, 'same', 'changed what it counts'],
])('what signers are told of %s', (_name, after, current, told) => {
  const now = new Map(current ? [['rival', current === 'same' ? after : current]] : []);
  const found = weakenedWatches(
    [{ id: 'rival', at: 0, by: 'Mei', before: WORDS, after }],
    now,
    'shop',
    3.5 * 3_600_000,
  );
  expect(found.map(({ message }) => message.en)).toEqual(told ? [expect.stringContaining(told)] : []);
});

test('signers are told of the removal of a ratio that only a limit watches', () => {
  const edits = [{ id: 'rival', at: 0, by: 'Mei', before: { ...WORDS, worse: 'neither' } }];
  const told = (ranges) => weakenedWatches(edits, new Map(), 'shop', 1, ranges).length;
  expect([told({}), told({ rival: { max: 0.1 } })]).toEqual([0, 1]);
});

test('after promotion, an event whose fall is harm is awaited for as long as its reports take', () => {
  const wait = (worse, ranges = {}, delay = 500) =>
    waitsOf(watchWith({ ...SALE, worse }, 1, ranges), 30, new Map([['own1', delay]]))[0].ms;
  expect([wait('down'), wait('down', {}, 5), wait('up'), wait('neither', { own1: { min: 0.1 } })]).toEqual([
    500, 30, 30, 500,
  ]);
});
