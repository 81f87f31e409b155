import {
  type ApiRoute,
  buildApiRequest,
  type Input,
  type Item,
  type Output,
  type ReadRoute,
} from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import type { ServerOptions } from './command';
import { readLogins } from './credentials';
import { usageError } from './failure';
import { type HttpRequest, parseReply, requireSuccess, sendRequest } from './http';

const LOCAL_URL = 'http://127.0.0.1:3000';

/** A path stays, since another app may answer at the host's root. `/v1` is how OpenAI's clients are given Reins. */
function serverAt(address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) {
    const { origin, pathname } = new URL(address);
    return origin + pathname.replace(/(\/v1)?\/*$/, '');
  }
  throw usageError(
    { en: `"${address}" is not a web address.`, zh: `“${address}”不是有效的网址。` },
    { en: 'Write it like https://reins.example.com.', zh: '请写成 https://reins.example.com 的形式。' },
  );
}

/** The API of one project, as one caller. */
export function createApiClient(url: string, project: string, identity: Record<string, string>) {
  const request = async (path: string, { headers, ...rest }: HttpRequest = {}) =>
    requireSuccess(await sendRequest(url + path, { ...rest, headers: { ...identity, ...headers } }));

  function fetchFile<R extends ApiRoute>(route: R, input: Input<R>, more?: Pick<HttpRequest, 'headers' | 'into'>) {
    const { url: path, ...rest } = buildApiRequest(route, input as object, project);
    return request(path, { ...rest, ...more });
  }

  const call = async <R extends ApiRoute>(route: R, input: Input<R>, headers?: HttpRequest['headers']) =>
    parseReply<Output<R>>(await fetchFile(route, input, { headers }));

  /** A list's items, page after page. */
  async function* each<R extends ReadRoute>(route: R, input: Input<R>): AsyncGenerator<Item<R>> {
    let cursor: string | null | undefined;
    do {
      const page = (await call(route, { limit: 500, ...(input as object), cursor } as Input<R>)) as {
        items: Item<R>[];
        next: string | null;
      };
      yield* page.items;
      cursor = page.next;
    } while (cursor);
  }

  async function list<R extends ReadRoute>(route: R, input: Input<R>) {
    const items: Item<R>[] = [];
    for await (const item of each(route, input)) items.push(item);
    return items;
  }

  return { url, project, request, fetchFile, call, each, list };
}
export type Client = ReturnType<typeof createApiClient>;

export function bearer(key: string) {
  if (/^[!-~]+$/.test(key.trim())) return { authorization: `Bearer ${key.trim()}` };
  throw usageError({
    en: 'That is not a key: it holds spaces or other characters.',
    zh: '这不是有效的密钥：其中含有空格或其他字符。',
  });
}

/** Nothing in a project's folder can name the server, so a cloned repository cannot send a key elsewhere. */
export function resolveServer(options: ServerOptions) {
  const { REINS_URL, REINS_PROJECT } = process.env;
  const logins = readLogins();
  const named = options.url || REINS_URL;
  const url = named ? serverAt(named) : (logins[0]?.url ?? LOCAL_URL);
  const project = options.project || REINS_PROJECT || logins.find((login) => login.url === url)?.project || 'default';
  return { url, project, logins: logins.filter((login) => login.url === url && login.project === project) };
}

/**
 * A key in a variable belongs to REINS_URL, or else to the address on the command line. The SDK reads REINS_KEY too,
 * so there it may be of either scope.
 */
export function keyFromEnvironment(scope: 'deploy' | 'runtime', options: ServerOptions, url: string) {
  const { REINS_KEY, REINS_RUNTIME_KEY, REINS_URL } = process.env;
  const fits = REINS_KEY?.startsWith('reins_runtime_') === (scope === 'runtime');
  const key = (scope === 'runtime' && REINS_RUNTIME_KEY) || (fits && REINS_KEY) || undefined;
  const home = REINS_URL || options.url;
  if (key && !home)
    throw usageError(
      {
        en: 'A key is set in the environment, but not the server that it belongs to.',
        zh: '环境变量中设置了密钥，但没有指明它属于哪个服务器。',
      },
      { en: 'Set REINS_URL too.', zh: '请同时设置 REINS_URL。' },
    );
  return home && serverAt(home) === url ? key : undefined;
}

/** A deploy key sees only its own environment. */
export async function environmentOfKey(client: Client): Promise<string> {
  const [own] = (await client.call('GET /environments', {})).items;
  if (own) return own.id;
  throw new Problem(403, 'wrong_environment', {
    cause: { en: "This key's environment no longer exists.", zh: '此密钥所属的环境已不存在。' },
  });
}

export function connectToServer(options: ServerOptions) {
  const { url, project, logins } = resolveServer(options);
  const given = keyFromEnvironment('deploy', options, url);
  // With keys for several environments, production is only ever reached by name.
  const login = options.env
    ? logins.find(({ environment }) => environment === options.env)
    : (logins.find(({ environment }) => environment !== 'production') ?? logins[0]);
  const key = given ?? login?.key;
  if (!key) {
    const command = `reins login ${url}${project === 'default' ? '' : ` --project ${project}`}${options.env ? ` --env ${options.env}` : ''}`;
    throw new Problem(401, 'not_logged_in', {
      cause: {
        en: `You are not logged in to ${url}${options.env ? ` for ${options.env}` : ''}.`,
        zh: `你还没有登录 ${url}${options.env ? ` 的 ${options.env} 环境` : ''}。`,
      },
      fix: {
        en: `Run "${command}", or set REINS_URL, and REINS_KEY to a deploy key.`,
        zh: `请运行“${command}”，或设置 REINS_URL，并把 REINS_KEY 设为部署密钥。`,
      },
    });
  }
  const client = createApiClient(url, project, bearer(key));
  let known = options.env ?? (given ? undefined : login?.environment);
  async function environment() {
    known ??= await environmentOfKey(client);
    return known;
  }
  return { ...client, key, environment, hasChoice: !given && !options.env && logins.length > 1 };
}
export type Server = ReturnType<typeof connectToServer>;

/** For a call whose subject may not exist. */
export function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof Problem && error.code === 'not_found')) throw error;
}
