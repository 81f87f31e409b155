/** The chance of at least this many heads in so many tosses. */
function atLeast(heads: number, tosses: number): number {
  let logChance = -tosses * Math.LN2;
  let sum = 0;
  for (let count = tosses; count >= heads; count--) {
    sum += Math.exp(logChance);
    logChance += Math.log(count / (tosses - count + 1));
  }
  return Math.min(1, sum);
}

/** Compares two versions on the same cases, from how many got worse and how many better. */
export function signTest({ worse, better }: { worse: number; better: number }) {
  const pWorse = atLeast(worse, worse + better);
  const pTwoSided = Math.min(1, 2 * Math.min(pWorse, atLeast(better, worse + better)));
  return { pWorse, pTwoSided, regression: pWorse <= 0.05 };
}
