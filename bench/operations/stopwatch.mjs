import { ok } from '../../test/support/session.mjs';

import { median } from '../support/median.mjs';

const RUNTIME = { '/v1/chat/completions': 'chat', '/v1/render': 'render', '/v1/feedback': 'feedback' };

/** Times what it is asked to, and every successful call to an operation that this process makes. */
export async function createStopwatch({ admin }) {
  const { paths } = await ok(admin.get('/api/v1/openapi.json'));
  const operations = Object.entries(paths)
    // A fixed word wins over a parameter, as on the server.
    .sort(([one], [other]) => one.split('{').length - other.split('{').length)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { operationId: name, parameters }]) => ({
        name,
        path,
        parameters,
        method: method.toUpperCase(),
        pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`),
      })),
    );
  const times = new Map();
  const of = (way) => times.get(way) ?? times.set(way, new Map()).get(way);
  const note = (way, name, ms) => of(way).set(name, [...(of(way).get(name) ?? []), ms]);
  const medianOf = (way, name) => median(of(way).get(name) ?? []);

  const { fetch } = globalThis;
  let listening = true;
  globalThis.fetch = async (url, options) => {
    if (!listening) return fetch(url, options);
    const { pathname } = new URL(url);
    const found = operations.find(({ method, pattern }) => method === options?.method && pattern.test(pathname));
    const name = found?.name ?? RUNTIME[pathname];
    const started = performance.now();
    const response = await fetch(url, options);
    await response.clone().arrayBuffer();
    if (name && response.ok) note('HTTP', name, performance.now() - started);
    return response;
  };

  return {
    operations,
    note,
    median: medianOf,
    async time(way, name, work, runs = 1) {
      for (let run = 0; run < runs; run++) {
        const started = performance.now();
        await work(run);
        note(way, name, performance.now() - started);
      }
    },
    /** Calls made meanwhile do not count as HTTP. */
    async aside(work) {
      listening = false;
      return work().finally(() => {
        listening = true;
      });
    },
    slowestFirst: (way) => [...of(way).keys()].sort((one, other) => medianOf(way, other) - medianOf(way, one)),
    untimed: () =>
      operations
        .map(({ name }) => name)
        .filter((name) => !of('HTTP').has(name))
        .sort(),
    stop() {
      globalThis.fetch = fetch;
    },
  };
}
