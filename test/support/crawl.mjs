import { ok } from './session.mjs';

const PROJECT = '/api/v1/projects/{project}';

/** Reads every GET operation of the project, for each thing that a list above it gives. Gives each path's status. */
export async function readEverything(session) {
  const { paths } = await ok(session.get('/api/v1/openapi.json'));
  const replies = new Map();
  async function read(path) {
    if (!replies.has(path)) replies.set(path, await session.get(path));
    return replies.get(path);
  }
  async function walk(route) {
    const [, list, name, rest] = route.match(/^(.*?)\/\{(\w+)\}(.*)$/) ?? [];
    if (!list) return read(route);
    for (const item of (await read(list)).body?.items?.slice(0, 12) ?? [])
      await walk(`${list}/${encodeURIComponent(item[name] ?? item.id ?? item._id ?? item.requestId)}${rest}`);
  }
  for (const [path, { get }] of Object.entries(paths))
    if (get && path.startsWith(`${PROJECT}/`)) await walk(path.slice(PROJECT.length));
  return [...replies].map(([path, { status }]) => ({ path, status }));
}
