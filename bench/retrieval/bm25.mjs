// The baseline: BM25 (k1 1.2, b 0.75) over words and their trigrams, Chinese characters and their pairs.
function tokensOf(text) {
  const runs = text
    .normalize('NFKC')
    .toLowerCase()
    .matchAll(/(\p{sc=Han}+)|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu);
  return [...runs].flatMap(([run, han]) => {
    const letters = [...run];
    if (han) return [...letters, ...letters.slice(1).map((letter, at) => letters[at] + letter)];
    return [run, ...letters.map((letter, at) => `#${letters[at - 1] ?? ' '}${letter}${letters[at + 1] ?? ' '}`)];
  });
}

export function createBm25(rows) {
  const documents = rows.map(({ input }) => tokensOf(input));
  const usual = documents.reduce((sum, { length }) => sum + length, 0) / rows.length;
  const postings = new Map();
  for (const [at, tokens] of documents.entries()) {
    const counts = new Map();
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    for (const [token, count] of counts) {
      if (!postings.has(token)) postings.set(token, []);
      postings.get(token).push(at, (count * 2.2) / (count + 1.2 * (0.25 + (0.75 * tokens.length) / usual)));
    }
  }
  const scores = new Float64Array(rows.length);
  return {
    search(query, top) {
      scores.fill(0);
      for (const token of new Set(tokensOf(query))) {
        const list = postings.get(token) ?? [];
        const idf = Math.log(1 + (rows.length - list.length / 2 + 0.5) / (list.length / 2 + 0.5));
        for (let at = 0; at < list.length; at += 2) scores[list[at]] += idf * list[at + 1];
      }
      let best = [];
      for (let at = 0; at < scores.length; at++)
        if (scores[at] > (best[top - 1]?.score ?? 0))
          best = [...best, { row: rows[at], score: scores[at] }].sort((a, b) => b.score - a.score).slice(0, top);
      return best;
    },
  };
}
