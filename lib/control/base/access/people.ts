import type { Transaction } from '@/lib/adapters/database/client';

/** Looks people up by id, those who have left the project too. */
export async function peopleNamed(db: Transaction, ids: string[]) {
  const users = await db.user.findMany({ where: { id: { in: [...new Set(ids)] } }, select: { id: true, name: true } });
  const names = new Map(users.map(({ id, name }) => [id, name]));
  return (id: string) => ({ id, name: names.get(id) ?? '' });
}

type Authored = { authorId: string; importedAuthor?: string | null };

export async function withAuthors<Item extends Authored>(db: Transaction, items: Item[]) {
  const ids = items.map(({ authorId }) => authorId);
  const person = await peopleNamed(db, ids);
  return items.map((item) => ({ ...item, author: item.importedAuthor ?? person(item.authorId).name }));
}

export async function withAuthor<Item extends Authored>(db: Transaction, item: Item) {
  return (await withAuthors(db, [item]))[0] as Item & { author: string };
}
