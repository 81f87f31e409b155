import type { Transaction } from '@/lib/adapters/database/client';

/** The ids of the saved prompts that reach a corpus or another prompt, directly or through routes and fragments. */
export async function promptsUsing(
  db: Transaction,
  project: string,
  used: { corpus: string } | { prompt: string },
): Promise<string[]> {
  const all = await db.prompt.findMany({
    where: { project },
    select: { id: true, tags: true, corpora: true, prompts: true, routeTags: true },
  });
  const linking = all.filter(({ prompts, routeTags }) => prompts.length || routeTags.length);
  const reached = new Set(
    all.filter(({ id, corpora }) => ('corpus' in used ? corpora.includes(used.corpus) : id === used.prompt)),
  );
  // A Set visits what is added to it on the way.
  for (const { id, tags } of reached) {
    const routesHere = (wanted: string) => (JSON.parse(wanted) as string[]).every((tag) => tags.includes(tag));
    for (const user of linking) if (user.prompts.includes(id) || user.routeTags.some(routesHere)) reached.add(user);
  }
  return [...reached]
    .map(({ id }) => id)
    .filter((id) => !('prompt' in used) || id !== used.prompt)
    .sort();
}
