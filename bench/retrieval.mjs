// Accuracy and speed of retrieval beside BM25. Both files are CSV, and end in a text column and a label column.
import { createBm25 } from './retrieval/bm25.mjs';
import { importSource } from './support/source.mjs';
import { grow, readLabelled, timed } from './support/tables.mjs';

const percent = (count, total) => (total ? Number(((100 * count) / total).toFixed(1)) : '');

function measure(create, rows, queries, outOfScope) {
  const { result: retriever, ms: buildMs } = timed(() => create(rows));
  const ask = (some) => some.map(({ input }) => retriever.search(input, 5).map(({ row }) => row.label));
  for (let round = 0; round < 1000 / queries.length; round++) ask(queries.slice(0, 1000));
  const { result: found, ms } = timed(() => ask(queries));
  const share = (isRight) =>
    percent(found.filter((labels, at) => isRight(labels, queries[at].output)).length, queries.length);
  return {
    rows: rows.length,
    'top-1 %': share((labels, label) => labels[0] === label),
    'hit@5 %': share((labels, label) => labels.includes(label)),
    'no row %': share((labels) => !labels.length),
    'no row, out of scope %': percent(ask(outOfScope).filter((labels) => !labels.length).length, outOfScope.length),
    'ms a query': Number((ms / queries.length).toFixed(3)),
    'build ms': Math.round(buildMs),
  };
}

export default async function retrieval([trainFile, testFile]) {
  if (!testFile) throw new Error('Usage: npm run bench -- retrieval <train.csv> <test.csv>');
  const { createRetriever } = await importSource('lib/domain/retrieval/retriever.ts');
  const [train, test] = [trainFile, testFile].map(readLabelled);
  const labels = new Set(train.map(({ output }) => output));
  const [queries, outOfScope] = [true, false].map((known) => test.filter(({ output }) => labels.has(output) === known));
  const withLabels = (rows) => rows.map((row) => ({ ...row, label: row.output }));
  const rows = withLabels(train);
  // With an answer of its own in every row, only the questions can help.
  const unique = rows.map((row, at) => ({ ...row, output: String(1e7 + at) }));
  const run = (create, corpus) => measure(create, corpus, queries, outOfScope);
  console.log(`${queries.length} queries, and ${outOfScope.length} whose label no row has. Times are CPU time.`);
  console.table({
    BM25: run(createBm25, rows),
    Reins: run(createRetriever, rows),
    'Reins, every answer unique': run(createRetriever, unique),
    'Reins, grown': run(createRetriever, withLabels(grow(train, 100_000))),
  });
}
