import { LRUCache } from 'lru-cache';
import type { ContextEntry } from '@/lib/adapters/database/generated/client';
import { databaseUnavailable } from '@/lib/adapters/database/link';
import { nestsDeeperThan } from '@/lib/domain/json';
import { DAY_MS } from '@/lib/domain/time';
import type { Webhooks } from '@/lib/runtime/ports/actions';
import type { ProjectEnvironment } from '@/lib/runtime/ports/bundles';
import type { ContextSources, UserLookup } from '@/lib/runtime/ports/context';
import type { Values } from '@/lib/runtime/turn/request';
import { placeKey } from '../bundles/catalog';
import type { Platform } from '../platform/services';

/** A service that is down is not waited for again at every turn. */
const FAILURE_MS = 5000;
const FEEDBACK = { items: 3, days: 90, characters: 100, cacheMs: 5000 };
export const DEEPEST_VALUE = 16;

/** Without the entries that are over at `now`: ended, or followed by one of their name that has started. */
export function unexpired(entries: ContextEntry[], now: number) {
  const isReplaced = ({ kind, name, startsAt }: ContextEntry) =>
    entries.some(
      (other) =>
        other.name === name &&
        other.kind === kind &&
        Number(startsAt) < Number(other.startsAt) &&
        Number(other.startsAt) <= now,
    );
  return entries.filter((entry) => (!entry.endsAt || now < Number(entry.endsAt)) && !isReplaced(entry));
}

/** What is in force at `now`, and the next moment at which that changes. */
function inForce(entries: ContextEntry[], now: number) {
  const moments = entries.flatMap(({ startsAt, endsAt }) => [Number(startsAt), Number(endsAt)]);
  const current = unexpired(entries, now).filter(({ startsAt }) => Number(startsAt) <= now);
  const ofKind = (wanted: string) =>
    current.filter(({ kind }) => kind === wanted).map(({ name, value }) => ({ name, value: JSON.parse(value) }));
  const values: Values = Object.fromEntries(ofKind('values').map(({ name, value }) => [name, value]));
  const events = ofKind('events');
  if (events.length) values.events = events;
  return { values, until: Math.min(...moments.filter((moment) => moment > now)) };
}

async function followBusiness({ db, changes }: Platform): Promise<ContextSources['business']> {
  let places = new Map<string, { entries: ContextEntry[]; current?: ReturnType<typeof inForce> }>();
  const read = async () => (await db.pool.query<ContextEntry>('SELECT * FROM "ContextEntry" ORDER BY name')).rows;
  await changes.followWithSnapshot('context', read, (entries) => {
    const next: typeof places = new Map();
    for (const entry of entries) {
      const place = next.get(placeKey(entry)) ?? { entries: [] };
      place.entries.push(entry);
      next.set(placeKey(entry), place);
    }
    places = next;
  });
  return (where, now) => {
    const place = places.size ? places.get(placeKey(where)) : undefined;
    if (place && !(place.current && now < place.current.until)) place.current = inForce(place.entries, now);
    return place?.current?.values;
  };
}

export async function createContext(platform: Platform, webhooks: Webhooks): Promise<ContextSources> {
  const answers = new LRUCache<string, Promise<unknown>>({ max: 20_000, maxSize: 32_000_000, ttl: FAILURE_MS });

  platform.erasures.on('change', () => answers.clear());

  /** Turns that ask at the same time share one call. */
  function cached<Answer>(name: unknown[], ttl: number, fetch: () => Promise<Answer>): Promise<Answer> {
    if (!ttl) return fetch();
    const key = JSON.stringify([ttl, ...name]);
    const known = answers.get(key) as Promise<Answer> | undefined;
    if (known) return known;
    const asked = fetch();
    answers.set(key, asked, { size: key.length });
    asked.then(
      (answer) => answers.set(key, Promise.resolve(answer), { ttl, size: key.length + JSON.stringify(answer).length }),
      () => {},
    );
    return asked;
  }

  async function ask({ project, environment }: ProjectEnvironment, user: string, { webhook, timeoutMs }: UserLookup) {
    const event = { type: 'user.lookup', data: { environment, user } };
    const answer = await webhooks.ask(project, webhook, event, timeoutMs);
    if (!answer || typeof answer !== 'object' || Array.isArray(answer) || nestsDeeperThan(answer, DEEPEST_VALUE))
      throw new Error(`"${webhook}" must answer with a JSON object, at most ${DEEPEST_VALUE} levels deep.`);
    return answer as Values;
  }

  async function readFeedback({ project, environment }: ProjectEnvironment, user: string) {
    if (platform.link.degraded) throw databaseUnavailable();
    const at = { gte: new Date(Date.now() - FEEDBACK.days * DAY_MS) };
    const found = await platform.db.feedback.findMany({
      where: { project, environment, user, at, OR: [{ rating: { not: null } }, { comment: { not: null } }] },
      orderBy: { id: 'desc' },
      take: FEEDBACK.items,
    });
    return found.map(({ rating, comment }) => ({ rating, comment: comment?.slice(0, FEEDBACK.characters) }));
  }

  return {
    business: await followBusiness(platform),
    lookUp: (place, user, lookup) =>
      cached([placeKey(place), user, lookup.webhook], lookup.cacheMs, () => ask(place, user, lookup)),
    feedback: (place, user) =>
      cached([placeKey(place), user], FEEDBACK.cacheMs, () => platform.link.withDeadline(readFeedback(place, user))),
  };
}
