import type { Draft } from '@/lib/domain/corpus/draft';

const STORE = 'drafts';
let database: Promise<IDBDatabase> | undefined;

const settled = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** IndexedDB, because one bulk edit can outgrow localStorage. */
async function open(mode: IDBTransactionMode) {
  if (!database) {
    const request = indexedDB.open('reins-corpora');
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = settled(request);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

export const readDraft = async (key: string): Promise<Draft | undefined> => settled((await open('readonly')).get(key));

export async function writeDraft(key: string, draft: Draft | undefined) {
  const store = await open('readwrite');
  if (draft) store.put(draft, key);
  else store.delete(key);
  const { transaction } = store;
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
