import { LRUCache } from 'lru-cache';
import type { ModelSetting, Provider as Stored } from '@/lib/adapters/database/generated/client';
import { PRACTICE, practice } from '@/lib/adapters/providers/practice';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { Breaker } from '@/lib/runtime/model/breaker';
import { RecentCalls } from '@/lib/runtime/model/recent-calls';
import type { Price, Provider } from '@/lib/runtime/ports/models';
import type { Platform } from '../platform/services';
import { connectProvider, failingProvider } from './connections';

export const priceOf = ({ inputPrice, outputPrice, cachedPrice }: ModelSetting): Price | undefined =>
  inputPrice === null ? undefined : { input: inputPrice, output: outputPrice ?? 0, cached: cachedPrice ?? undefined };

type CatalogEntry = {
  project: string;
  name: string;
  provider: Provider;
  model: string;
  switch: string;
  price?: Price;
  startsInReasoning?: boolean;
  /** By the wait that counts as slow, so that one prompt's impatience moves no other's traffic. */
  breakers: Map<number, Breaker>;
  recent: RecentCalls;
};

export function breakerOf({ breakers }: CatalogEntry, slow: number): Breaker {
  const breaker = breakers.get(slow) ?? new Breaker();
  breakers.set(slow, breaker);
  return breaker;
}

export type ModelCatalog = Awaited<ReturnType<typeof createModelCatalog>>;

/** Every provider and model setting, held in memory so that a call touches no database. */
export async function createModelCatalog({ db, changes, secrets }: Platform, onProviderChange: () => void) {
  let providers = new Map<string, { provider: Provider; version: string }>();
  let settings = new Map<string, ModelSetting>();
  // An app that is passed through may name any model.
  const entries = new LRUCache<string, CatalogEntry>({ max: 10_000 });

  const providerOf = (project: string, id: string): Provider =>
    (id === PRACTICE ? practice : providers.get(`${project}\n${id}`)?.provider) ??
    failingProvider(`there is no provider "${id}"`);

  function describe(project: string, name: string) {
    const { provider: id, model } = splitModelName(name);
    const setting = settings.get(`${project}\n${name}`);
    return {
      provider: providerOf(project, id),
      model,
      switch: setting?.switch ?? 'auto',
      price: setting && priceOf(setting),
      startsInReasoning: setting?.startsInReasoning,
    };
  }

  const read = async () => ({
    stored: (await db.pool.query<Stored>('SELECT * FROM "Provider"')).rows,
    set: (await db.pool.query<ModelSetting>('SELECT * FROM "ModelSetting"')).rows,
  });
  await changes.followWithSnapshot('providers', read, ({ stored, set }) => {
    const before = providers;
    providers = new Map(
      stored.map((row) => {
        const key = `${row.project}\n${row.id}`;
        const version = JSON.stringify(row);
        const kept = before.get(key);
        return [key, kept?.version === version ? kept : { provider: connectProvider(row, secrets), version }];
      }),
    );
    settings = new Map(set.map((row) => [`${row.project}\n${row.model}`, row]));
    if ([...before].some(([key, kept]) => providers.get(key) !== kept)) onProviderChange();
    for (const entry of entries.values()) {
      const now = describe(entry.project, entry.name);
      // A mended provider, or a switch that was moved, starts with a clean record.
      if (now.provider !== entry.provider || now.switch !== entry.switch) entry.breakers.clear();
      if (now.provider !== entry.provider) entry.recent.clear();
      Object.assign(entry, now);
    }
  });

  return {
    entries: () => entries.values(),
    provider: providerOf,
    find(project: string, name: string): CatalogEntry {
      const key = `${project}\n${name}`;
      let entry = entries.get(key);
      if (!entry) {
        entry = { project, name, breakers: new Map(), recent: new RecentCalls(), ...describe(project, name) };
        entries.set(key, entry);
      }
      return entry;
    },
  };
}
