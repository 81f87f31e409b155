import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildEntries, textsToEmbed } from './entries';
import { matchHybrid } from './hybrid';
import { rank } from './rank';
import { REFERENCE } from './reference';
import { quantize } from './vectors';
import { buildIndex, matchWords } from './words';

const SIZE = 128;
const seeded = { seed: 1, numRuns: 12 };

function noise(name) {
  const seed = [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 1_000_003, 7);
  return Array.from(
    { length: SIZE },
    (_, at) => 2 * Math.abs((Math.sin(seed * 9.73 + at * 12.9898) * 43758.5453) % 1) - 1,
  );
}

/** A made-up model. A text is about its first number, or its reference pair. All vectors `lean` one way. */
const modelOf =
  ({ lean = 0, knows = ['spaced', 'unspaced'] } = {}) =>
  (text) => {
    const pair = Math.max(...knows.map((script) => REFERENCE[script].indexOf(text))) >> 1;
    const [topic, own] = [noise(pair < 0 ? (text.match(/\d+/)?.[0] ?? text) : `pair ${pair}`), noise(`own ${text}`)];
    return topic.map((value, at) => value + 0.6 * own[at] + lean);
  };

function searchOf(cells, model = modelOf()) {
  const rows = cells.map((row, at) => ({ _id: String(at), output: `answer ${at}`, ...row }));
  const [index, entries] = [buildIndex(rows), buildEntries(rows, (text) => quantize(model(text)))];
  return (query, embedding = model(query)) =>
    rank(rows, matchHybrid(matchWords(index, query, 5), entries, query, embedding), 5).map(({ row }) =>
      Number(row._id),
    );
}
const topics = (count) => Array.from({ length: count }, (_, at) => ({ input: `row${at}x` }));

test('at any size, with any copies, and however narrow the cosines, a paraphrase is found and strangers are not', () => {
  const sizes = fc.constantFrom(1, 3, 10, 30, 400);
  fc.assert(
    fc.property(sizes, fc.constantFrom(0, 1, 4), fc.constantFrom(0, 300), fc.nat(), (size, lean, copies, pick) => {
      const repeated = Array.from({ length: copies }, () => ({ input: 'row0x', output: 'answer 0' }));
      const search = searchOf([...topics(size), ...repeated], modelOf({ lean }));
      expect(search(`问${pick % size}题`)[0]).toBe(pick % size);
      const answered = Array.from({ length: 50 }, (_, at) => search(`z${5000 + at}z`)).filter(({ length }) => length);
      expect(answered.length).toBeLessThan(10);
    }),
    seeded,
  );
});

test('a corpus that is about the reference messages still finds most of their other wordings', () => {
  const search = searchOf(REFERENCE.spaced.filter((_, at) => at % 2 === 0).map((input) => ({ input })));
  const found = REFERENCE.spaced.filter((text, at) => at % 2 && search(text)[0] === at >> 1);
  expect(found.length).toBeGreaterThan(REFERENCE.spaced.length / 3);
});

test('in a language that the model does not know, words decide', () => {
  const model = modelOf({ knows: ['spaced'] });
  const search = searchOf([{ input: '退货的运费谁承担' }, { input: '能开发票吗' }, { input: 'row7x' }], model);
  expect(search('运费', model('能开发票吗'))).toEqual([0]);
  expect(search('天气', model('能开发票吗'))).toEqual([]);
  expect(search('about 7')).toEqual([2]);
});

test('a row is found by the meaning of a similar question, and of any part of a long passage', () => {
  const passage = `${'Nothing here. '.repeat(58)}\nThen comes clause 77.`;
  const model = modelOf();
  const blurred = (text) => model(text.length > 500 ? 'a long text' : text);
  const search = searchOf(
    [
      { input: 'a', similar_questions: 'b55|c66' },
      { input: '', output: passage },
    ],
    blurred,
  );
  expect([search('问66题'), search('问77题')]).toEqual([[0], [1]]);
});

test('plain words find a row that the model misses, or has refused', () => {
  const model = modelOf();
  const rows = [...topics(5), { input: 'zebra crossing' }, { input: 'refused text' }];
  const search = searchOf(rows, (text) => (text === 'refused text' ? [] : model(text)));
  expect(search('zebra crossing', model('something else'))[0]).toBe(5);
  expect(search('the refused text', model('something else'))[0]).toBe(6);
  expect(search('zebra crossing', [1, 2, 3])).toEqual([5]);
});

test('an answer does not win by saying one thing many times', () => {
  const [near, far] = [noise('near'), noise('far')];
  const model = modelOf();
  const crowd = Array.from({ length: 20 }, (_, at) => ({ input: `crowd ${'x'.repeat(at)}`, output: 'crowd' }));
  const search = searchOf([{ input: 'alone' }, ...crowd], (text) =>
    text === 'alone' ? near : text.startsWith('crowd') ? far : model(text),
  );
  expect(
    search(
      '问',
      near.map((value, at) => value + 0.8 * far[at]),
    )[0],
  ).toBe(0);
});

test('the texts that earlier versions embedded are asked for unchanged', () => {
  const long = ' long answer'.repeat(300);
  const rows = [
    { input: ' short ', output: 'answer' },
    { input: 'heading ', output: long },
    { input: ' ', output: 'passage' },
  ];
  expect(textsToEmbed(rows)).toEqual(expect.arrayContaining(['short', `heading \n${long}`.slice(0, 2000), 'passage']));
});
