import pLimit from 'p-limit';
import { fetch } from 'undici';
import { z } from 'zod';
import { createDispatcher } from '../dispatcher';

type Server = { url: string; publicKey: string; secretKey: string; onProgress?(done: number, total: number): void };

const Page = z.object({
  data: z.array(z.object({ name: z.string(), versions: z.array(z.int()) })),
  meta: z.object({ totalPages: z.int() }),
});

const TRIES = 5;

/** Every version of every prompt on a Langfuse server, as its panel exports them. The list holds no text. */
export async function fetchLangfuse({ url, publicKey, secretKey, onProgress }: Server): Promise<unknown[]> {
  const headers = { authorization: `Basic ${Buffer.from(`${publicKey}:${secretKey}`).toString('base64')}` };
  const dispatcher = createDispatcher();
  const limit = pLimit(4);

  async function get(path: string, tries = TRIES): Promise<unknown> {
    const address = `${url.replace(/\/+$/, '')}/api/public/v2/prompts${path}`;
    const response = await fetch(address, { headers, dispatcher, signal: AbortSignal.timeout(60_000) });
    if (response.ok) return response.json();
    await response.body?.cancel();
    if (tries > 1 && (response.status === 429 || response.status >= 500)) {
      const seconds = Math.min(Number(response.headers.get('retry-after') ?? 1) || 0, 60);
      await new Promise((resume) => setTimeout(resume, seconds * 1000));
      return get(path, tries - 1);
    }
    limit.clearQueue();
    const advice = response.status === 401 ? ' Check the keys, and that the address is of their region.' : '';
    throw new Error(`Langfuse answered ${response.status} to ${address}.${advice}`);
  }

  const paths: string[] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const { data, meta } = Page.parse(await get(`?page=${page}&limit=100`));
    pages = meta.totalPages;
    // Unresolved, so that a reference can become a fragment.
    for (const { name, versions } of data)
      for (const version of versions) paths.push(`/${encodeURIComponent(name)}?version=${version}&resolve=false`);
  }
  let done = 0;
  async function versionAt(path: string) {
    const version = await get(path);
    onProgress?.(++done, paths.length);
    return version;
  }
  return Promise.all(paths.map((path) => limit(versionAt, path)));
}
