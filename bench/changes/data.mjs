import fs from 'node:fs';
import path from 'node:path';

const readLines = (file) =>
  fs
    .readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const pick = (random, items) => items[Math.floor(random() * items.length)];

/** `count` of the items, in a random order. */
export function draw(random, items, count) {
  const rest = [...items];
  return Array.from({ length: count }, () => rest.splice(Math.floor(random() * rest.length), 1)[0]);
}

function repliesOf(file) {
  return readLines(file).flatMap(({ messages }, dialogue) =>
    messages.flatMap(({ role, content }, at) =>
      role === 'assistant'
        ? { question: messages[at - 1]?.content ?? '', reply: content, customer: `${dialogue}` }
        : [],
    ),
  );
}

/**
 * Each set gives pairs of different real replies whose sides are alike: two models' replies to one question with the
 * sides flipped at random, or one pool dealt out at random. Taskmaster has too few for 450 pairs, so some come twice.
 */
export function readSets(folder) {
  const rows = readLines(path.join(folder, 'replies/halluqa-replies.jsonl'));
  const models = Object.keys(rows[0]).filter((key) => key !== 'question');
  function flipped(random, count) {
    const two = draw(random, models, 2);
    return draw(random, rows, count).map((row) =>
      draw(random, two, 2).map((model) => ({ question: row.question, reply: row[model] })),
    );
  }
  const dealt = (pool) => (random, count) => {
    const drawn = draw(random, pool.length < 2 * count ? [...pool, ...pool] : pool, 2 * count);
    const replies = drawn.map(({ question, reply }) => ({ question, reply }));
    return replies.slice(count).map((reply, at) => [replies[at], reply]);
  };
  const halluqa = rows.flatMap((row) => models.map((model) => ({ question: row.question, reply: row[model] })));
  const taskmaster = repliesOf(path.join(folder, 'dialogues/taskmaster4-coffee.jsonl'));
  const crosswoz = repliesOf(path.join(folder, 'dialogues/crosswoz.jsonl'));
  const sets = [
    { name: 'HalluQA, flipped', language: 'zh', pairs: flipped },
    { name: 'HalluQA, dealt', language: 'zh', pairs: dealt(halluqa) },
    { name: 'Taskmaster, dealt', language: 'en', pairs: dealt(taskmaster) },
    { name: 'CrossWOZ, dealt', language: 'zh', pairs: dealt(crosswoz) },
  ];
  return { rows, models, sets, pools: { HalluQA: halluqa, Taskmaster: taskmaster, CrossWOZ: crosswoz } };
}
