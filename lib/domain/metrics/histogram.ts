/** Buckets that grow by a fixed factor, so that percentiles can be added up across minutes and replicas. */
export function histogram(first: number, factor: number, size: number) {
  const upper = (bucket: number) => first * factor ** bucket;
  const lower = (bucket: number) => (bucket === 0 ? 0 : upper(bucket - 1));
  return {
    size,
    lower,
    upper,
    bucketOf: (value: number) =>
      value <= first ? 0 : Math.min(size - 1, Math.ceil(Math.log(value / first) / Math.log(factor))),

    /** The value below which this share lies, interpolated within its bucket. Null without data. */
    percentile(counts: number[], share: number): number | null {
      let rank = share * counts.reduce((sum, count) => sum + count, 0);
      for (const [bucket, count] of counts.entries()) {
        if (count > 0 && rank <= count) return lower(bucket) + ((upper(bucket) - lower(bucket)) * rank) / count;
        rank -= count;
      }
      return null;
    },
  };
}
