const BUCKET_MS = 10_000;
const WINDOW_BUCKETS = 30;

/** Calls and failures over five minutes. Time is an argument. */
export class RecentCalls {
  private buckets: { number: number; calls: number; failures: number }[] = [];

  add(failed: boolean, now: number) {
    const number = Math.floor(now / BUCKET_MS);
    let bucket = this.buckets.at(-1);
    if (bucket?.number !== number) {
      bucket = { number, calls: 0, failures: 0 };
      this.buckets = [...this.buckets.slice(-WINDOW_BUCKETS), bucket];
    }
    bucket.calls++;
    if (failed) bucket.failures++;
  }

  counts(now: number) {
    const oldest = Math.floor(now / BUCKET_MS) - WINDOW_BUCKETS;
    this.buckets = this.buckets.filter(({ number }) => number > oldest);
    const sum = (field: 'calls' | 'failures') => this.buckets.reduce((total, bucket) => total + bucket[field], 0);
    return { calls: sum('calls'), failures: sum('failures') };
  }

  clear() {
    this.buckets = [];
  }
}
