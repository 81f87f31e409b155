// Accuracy and speed of retrieval beside BM25. Both files are CSV, and end in a text column and a label column.
import { parseArgs } from 'node:util';
import { createBm25 } from './retrieval/bm25.mjs';
import { createMethods, embedAll } from './retrieval/meaning.mjs';
import { seeded } from './support/random.mjs';
import { importSource } from './support/source.mjs';
import { grow, readLabelled, timed } from './support/tables.mjs';

const USAGE = `Usage: npm run bench -- retrieval <train.csv> (<test.csv> | --hold-out) [options]
  --hold-out          Takes queries from the train file, and holds whole labels out to make out-of-scope ones
  --embeddings <url>  Compares words, meaning and both. The base URL of an OpenAI-compatible server; a key is read from EMBEDDINGS_KEY
  --model <name>      Its embedding model
  --cache <file>      Keeps that model's embeddings for the next run`;

const HELD_OUT_LABELS = 0.15;
const HELD_OUT_QUERIES = 1000;
const FEW_EXAMPLES = 4;

const percent = (items, test) =>
  items.length ? Number(((100 * items.filter(test).length) / items.length).toFixed(1)) : '';
const withLabels = (rows) => rows.map((row) => ({ ...row, label: row.output }));

function splitOf(rows, asked) {
  const labels = new Set(rows.map(({ output }) => output));
  const [queries, outOfScope] = [true, false].map((known) =>
    asked.filter(({ output }) => labels.has(output) === known),
  );
  return { rows: withLabels(rows), queries, outOfScope };
}

/** Seeded splits, until they have enough queries. `isRow` is given a text's place among those with its label. */
function holdOut(train, isRow) {
  const random = seeded(1);
  const shuffle = (items) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const splits = [];
  for (let count = 0; count < HELD_OUT_QUERIES; count += splits.at(-1).queries.length || HELD_OUT_QUERIES) {
    const labels = shuffle([...new Set(train.map(({ output }) => output))]);
    const places = new Map(labels.slice(Math.ceil(HELD_OUT_LABELS * labels.length)).map((label) => [label, 0]));
    const [rows, asked] = [[], []];
    for (const row of shuffle(train)) {
      const place = places.get(row.output);
      if (place !== undefined) places.set(row.output, place + 1);
      (place !== undefined && isRow(place) ? rows : asked).push(row);
    }
    splits.push(splitOf(rows, asked.slice(0, 2 * HELD_OUT_QUERIES)));
  }
  return splits;
}

function measure(create, splits) {
  const [found, strays] = [[], []];
  let [buildMs, queryMs] = [0, 0];
  for (const { rows, queries, outOfScope } of splits) {
    const built = timed(() => create(rows));
    const ask = (some) =>
      some.map(({ input, output }) => built.result.search(input, 5).map(({ row }) => row.label === output));
    for (let round = 0; round < 1000 / splits.length / queries.length; round++) ask(queries.slice(0, 1000));
    const asked = timed(() => ask(queries));
    found.push(...asked.result);
    strays.push(...ask(outOfScope));
    buildMs += built.ms;
    queryMs += asked.ms;
  }
  return {
    rows: splits[0].rows.length,
    'top-1 %': percent(found, (hits) => hits[0]),
    'hit@5 %': percent(found, (hits) => hits.includes(true)),
    'no row %': percent(found, (hits) => !hits.length),
    'no row, out of scope %': percent(strays, (hits) => !hits.length),
    'ms a query': Number((queryMs / found.length).toFixed(3)),
    'build ms': Math.round(buildMs / splits.length),
  };
}

/** With an answer of its own in every row, only the questions can help. */
const withUniqueAnswers = (create) => (rows) => create(rows.map((row, at) => ({ ...row, output: String(1e7 + at) })));

export default async function retrieval(args) {
  const text = { type: 'string' };
  const options = { 'hold-out': { type: 'boolean' }, embeddings: text, model: text, cache: text };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length !== (values['hold-out'] ? 1 : 2) || !values.embeddings !== !values.model)
    throw new Error(USAGE);
  const [train, test] = positionals.map(readLabelled);
  const { createRetriever } = await importSource('lib/domain/retrieval/retriever.ts');
  const meant = values.embeddings && (await createMethods(await embedAll([...train, ...(test ?? [])], values)));
  const methods = meant
    ? { 'Words alone': createRetriever, ...meant, 'Both, every answer unique': withUniqueAnswers(meant.Both) }
    : { BM25: createBm25, Reins: createRetriever, 'Reins, every answer unique': withUniqueAnswers(createRetriever) };
  const trials = test
    ? { 'Test file': [splitOf(train, test)] }
    : {
        'A fifth held out': holdOut(train, (place) => place % 5 !== 4),
        // Live messages are further from a corpus than its own rows are from each other.
        [`${FEW_EXAMPLES} rows for each label`]: holdOut(train, (place) => place < FEW_EXAMPLES),
      };
  for (const [title, splits] of Object.entries(trials)) {
    const count = (name) => splits.flatMap((split) => split[name]).length;
    const table = Object.fromEntries(Object.entries(methods).map(([name, create]) => [name, measure(create, splits)]));
    if (test && !meant)
      table['Reins, grown'] = measure(createRetriever, [{ ...splits[0], rows: withLabels(grow(train, 100_000)) }]);
    console.log(
      `${title}: ${count('queries')} queries, and ${count('outOfScope')} whose label no row has. Times are CPU time.`,
    );
    console.table(table);
  }
}
