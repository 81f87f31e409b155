import { hash } from 'node:crypto';
import type { Server, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type Published, type Serving, testerHash } from '@/lib/domain/release/assignment';
import { type Call, type HeaderList, keyOf, readQuery, sendJson } from './call/call';

const POLL_MS = 50;
const Query = z.strictObject({ wait: z.coerce.number().min(0).max(60).default(0) });

type Snapshot = { first?: Serving; context?: object; erasedRows: number; json: string; etag: string };

/** A change replaces every serving, so the first one tells whether there has been any. */
function snapshotOf({ ports, erasures }: Call['services'], key: Call['key'], known?: Snapshot): Snapshot {
  const servings = ports.bundles.servings(key);
  const context = ports.context.business(key, ports.now());
  const erasedRows = erasures.known.countRows(key.project);
  if (known && known.first === servings[0] && known.context === context && known.erasedRows === erasedRows)
    return known;
  const prompts = servings.map((serving) => ({
    ...serving,
    pinned: [...serving.pinned].map(([user, served]): [string, typeof served] => [testerHash(serving, user), served]),
  }));
  const published: Published = {
    environment: key.environment,
    defaultPrompt: key.defaultPrompt,
    unserved: key.defaultPrompt ? [...key.promptIds].filter((id) => !ports.bundles.has(key, id)) : undefined,
    prompts,
    context,
    erasedRows,
  };
  const json = JSON.stringify(published);
  return { first: servings[0], context, erasedRows, json, etag: hash('sha256', json) };
}

/** The last snapshot of each key. */
export class ServingSnapshots {
  readonly #latest = new WeakMap<Call['key'], Snapshot>();
  readonly #polls = new Map<string, Promise<Snapshot>>();

  current(services: Call['services'], key: Call['key']): Snapshot {
    const snapshot = snapshotOf(services, key, this.#latest.get(key));
    this.#latest.set(key, snapshot);
    return snapshot;
  }

  /** One poll for all who wait with this key. It rejects once the key is revoked or has expired. */
  next({ services, key, request }: Call): Promise<Snapshot> {
    const poll =
      this.#polls.get(key.hash) ??
      sleep(POLL_MS).then(() => {
        this.#polls.delete(key.hash);
        return this.current(services, keyOf(services, request));
      });
    this.#polls.set(key.hash, poll);
    return poll;
  }
}

/** What the key's environment serves. With the ETag that the caller holds and `wait`, it answers when that changes. */
export async function getServing(call: Call, snapshots: ServingSnapshots, query: URLSearchParams) {
  const { services, key, request, response, requestId } = call;
  const until = Date.now() + 1000 * readQuery(Query, query).wait;
  const { server } = request.socket as Socket & { server: Server };
  const isHeld = ({ etag }: Snapshot) => request.headers['if-none-match']?.includes(etag);
  let current = snapshots.current(services, key);
  // A server that has stopped listening is draining, and must not wait for these.
  while (isHeld(current) && Date.now() < until && server.listening && !response.destroyed)
    current = await snapshots.next(call);
  const headers: HeaderList = [
    ['x-request-id', requestId],
    ['etag', `"${current.etag}"`],
    ['cache-control', 'private, no-store'],
  ];
  if (isHeld(current)) response.writeHead(304, headers).end();
  else sendJson(response, 200, headers, current.json);
}
