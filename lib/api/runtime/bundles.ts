import { bundleJson } from '@/lib/control/serving/bundle-json';
import { type Call, type Headers, headersOf, sendJson } from './call';
import { readHeaders } from './turn-request';

/** For callers that call the model themselves. The arm is a header, so that the body depends on the ETag alone. */
export async function getBundle(call: Call, prompt: string, query: URLSearchParams) {
  const { services, key, request, response, requestId } = call;
  const sent = readHeaders(call);
  const user = query.get('user') || sent['x-user-id'];
  const conversation = query.get('conversation') || sent['x-conversation-id'];
  const { bundle, arm } = await services.ports.bundles.assign(key, prompt, { user, conversation });
  const headers: Headers = [
    ...headersOf({ requestId, bundle: bundle.fingerprint, arm }),
    ['etag', `"${bundle.fingerprint}"`],
    ['cache-control', 'private, no-cache'],
  ];
  if (request.headers['if-none-match']?.includes(bundle.fingerprint)) response.writeHead(304, headers).end();
  else sendJson(response, 200, headers, await bundleJson(services, key.project, bundle));
}
