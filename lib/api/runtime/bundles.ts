import { z } from 'zod';
import { Problem } from '@/lib/domain/problem';
import { fingerprintsIn } from '@/lib/domain/release/assignment';
import { bundleJson } from '@/lib/serving/bundles/bundle-json';
import { type Call, type HeaderList, headersOf, readQuery, sendJson } from './call/call';
import { readHeaders } from './call/turn-request';

const Query = z.strictObject({ user: z.string(), conversation: z.string(), fingerprint: z.string() }).partial();

async function assigned(call: Call, prompt: string, query: z.infer<typeof Query>) {
  const { services, key, requestId } = call;
  const sent = readHeaders(call);
  const user = query.user || sent['x-user-id'];
  const conversation = query.conversation || sent['x-conversation-id'];
  const { bundle, arm } = await services.ports.bundles.assign(key, prompt, { user, conversation });
  return { bundle, headers: headersOf({ requestId, bundle: bundle.fingerprint, arm }) };
}

/** Only what some caller is served now, so that a runtime key never reads what is still in review. */
async function named({ services, key, requestId }: Call, prompt: string, fingerprint: string) {
  const { bundles } = services.ports;
  const serving = bundles.servings(key).find((each) => each.prompt === prompt);
  if (!serving || !fingerprintsIn(serving).includes(fingerprint))
    throw new Problem(404, 'bundle_not_served', {
      cause: {
        en: `"${prompt}" is not served in ${key.environment} with the bundle ${fingerprint}.`,
        zh: `${key.environment} 环境中的“${prompt}”当前没有使用版本包 ${fingerprint}。`,
      },
      fix: { en: 'GET /v1/serving lists the bundles that are.', zh: 'GET /v1/serving 可列出当前使用的版本包。' },
    });
  const headers: HeaderList = [['x-request-id', requestId]];
  return { bundle: await bundles.load(key, fingerprint), headers };
}

/** For callers that call the model themselves. The arm is a header, so that the body depends on the ETag alone. */
export async function getBundle(call: Call, prompt: string, search: URLSearchParams) {
  const { services, key, request, response } = call;
  const query = readQuery(Query, search);
  const { fingerprint } = query;
  const { bundle, headers } = await (fingerprint ? named(call, prompt, fingerprint) : assigned(call, prompt, query));
  const erasedRows = services.erasures.known.countRows(key.project);
  const etag = erasedRows ? `${erasedRows}-${bundle.fingerprint}` : bundle.fingerprint;
  headers.push(['etag', `"${etag}"`], ['cache-control', 'private, no-cache']);
  if (request.headers['if-none-match']?.includes(etag)) response.writeHead(304, headers).end();
  else sendJson(response, 200, headers, await bundleJson(services, key.project, bundle));
}
