import { megabytes } from '../../../bench/support/processes.mjs';

export const MOST_GROWTH_MB = 150;

/** Samples each server's resident memory. The function that it returns ends that, and gives a series for each. */
export function watchMemory(servers) {
  const series = servers.map(() => []);
  const sample = () => servers.map(({ pid }, at) => series[at].push(megabytes(pid)));
  sample();
  const timer = setInterval(sample, 250);
  return () => {
    clearInterval(timer);
    sample();
    return series;
  };
}

/** The most that any server rose above where it began. */
export const growthOf = (series) => Math.max(...series.map((samples) => Math.max(...samples) - samples[0]));
