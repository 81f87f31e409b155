const LARGEST = 500;

type Waiting<Item, Result> = { item: Item; resolve(result: Result): void; reject(error: unknown): void };

/** Calls that arrive while a batch is out go together in the next, so batches grow with the load and never wait for it. */
export function batched<Item, Result>(run: (items: Item[]) => Promise<Result[]>) {
  const queue: Waiting<Item, Result>[] = [];
  let running = false;

  async function drain() {
    while (queue.length) {
      const batch = queue.splice(0, LARGEST);
      try {
        const results = await run(batch.map(({ item }) => item));
        for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    running = false;
  }

  return (item: Item) =>
    new Promise<Result>((resolve, reject) => {
      queue.push({ item, resolve, reject });
      if (!running) setImmediate(drain);
      running = true;
    });
}
