import { createContext, use } from 'react';
import type { RowsDraft } from '@/lib/domain/corpus/draft';

const STORE = 'drafts';

const settled = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** IndexedDB, because one bulk edit can outgrow localStorage. It opens on first use. */
export function createDraftStore() {
  let database: Promise<IDBDatabase> | undefined;
  async function open(mode: IDBTransactionMode) {
    if (!database) {
      const request = indexedDB.open('reins-corpora');
      request.onupgradeneeded = () => request.result.createObjectStore(STORE);
      database = settled(request);
    }
    return (await database).transaction(STORE, mode).objectStore(STORE);
  }
  return {
    read: async (key: string): Promise<RowsDraft | undefined> => settled((await open('readonly')).get(key)),
    async write(key: string, draft: RowsDraft | undefined) {
      const store = await open('readwrite');
      if (draft) store.put(draft, key);
      else store.delete(key);
      const { transaction } = store;
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    },
  };
}

export const DraftStoreContext = createContext<ReturnType<typeof createDraftStore> | undefined>(undefined);

export function useDraftStore() {
  const store = use(DraftStoreContext);
  if (!store) throw new Error('useDraftStore needs RootProviders around it.');
  return store;
}
