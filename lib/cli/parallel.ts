import pLimit from 'p-limit';

/** Maps a few at a time. After a failure no more are begun, and those under way finish before it is thrown. */
export async function mapConcurrently<Item, Result>(
  items: Item[],
  work: (item: Item, at: number) => Promise<Result>,
  atOnce = 4,
) {
  const limit = pLimit(atOnce);
  const failures: unknown[] = [];
  const results = await Promise.all(
    items.map((item, at) =>
      limit(() => (failures.length ? undefined : work(item, at).catch((error) => failures.push(error)))),
    ),
  );
  if (failures.length) throw failures[0];
  return results as Result[];
}
