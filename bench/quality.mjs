// The whole quality gate through HTTP, on a labelled CSV file as it is and grown to 100,000 rows with long answers.
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, savePrompt } from '../test/support/ship.mjs';
import { grow, readLabelled } from './support/tables.mjs';

const PROMPT = {
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content: 'Help the customer.' }],
  style: { emoji_share: 0.3 },
  safety_constraints: [{ type: 'prohibited_words', words: Array.from({ length: 500 }, (_, at) => `banned${at}`) }],
  output_contract: { format: 'text', max_length: 600, banned_phrases: ['as an AI'] },
};

export default async function quality([file]) {
  if (!file) throw new Error('Usage: npm run bench -- quality <train.csv>');
  const rows = readLabelled(file);
  const answerOf = (at) => [1, 2, 3].map((step) => rows[(at * step * 31 + step) % rows.length].input).join(', ');
  const grown = grow(rows, 100_000).map(({ input }, at) => ({ input, output: answerOf(at) + (at % 2 ? ' 😊' : '') }));
  const reins = await startReins();
  const table = {};
  try {
    await saveCorpus(reins.admin, 'cases', rows.slice(0, 100), 'cases');
    for (const [id, corpus] of Object.entries({ given: rows, grown })) {
      await saveCorpus(reins.admin, id, corpus);
      await savePrompt(reins.admin, { ...PROMPT, id, examples: id, cases: 'cases' });
      table[id] = { rows: corpus.length };
      async function time(name, path, body) {
        const start = performance.now();
        const reply = await ok(reins.admin.post(`/corpora/${id}/${path}`, body));
        table[id][`${name} ms`] = Math.round(performance.now() - start);
        return reply;
      }
      const { findings } = await time('gate', 'quality');
      await time('again', 'quality');
      await time('after an edit', 'quality', { edits: { add: [{ _id: 'new', cells: { input: 'a', output: 'b' } }] } });
      await time('fix', 'quality/fix', { check: findings[0]?.check ?? 'emoji' });
      await time('first question', 'search', { question: rows[0].input });
      await time('next question', 'search', { question: rows[1].input });
      for (const { severity, message } of findings) console.log(`${id}: ${severity}: ${message}`);
    }
  } finally {
    await reins.stop();
  }
  console.table(table);
}
