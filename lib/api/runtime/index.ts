import type { RequestListener } from 'node:http';
import { unescape as decodePath } from 'node:querystring';
import { z } from 'zod';
import { parseRequest } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { strict } from '@/lib/domain/strict';
import { newRequestId } from '@/lib/runtime/turn/request';
import type { Services } from '@/lib/serving/platform/services';
import { FeedbackInput, recordFeedback } from '@/lib/serving/recorder/feedback';
import { asProblem } from '../unexpected';
import { getBundle } from './bundles';
import { readJsonBody } from './call/body';
import { answer, type Call, type Handler, keyOf, type Routes, readQuery } from './call/call';
import { sendProblem } from './call/errors';
import { readHeaders } from './call/turn-request';
import { chat } from './chat';
import { embeddings } from './embeddings';
import { getLangfusePrompt, LANGFUSE_PATHS } from './langfuse';
import { messagesRoutes } from './messages';
import { getModel, listModels } from './models';
import { render } from './render';
import { report } from './report';
import { responsesRoutes } from './responses';
import { listSchemas } from './schemas';
import { getServing, ServingSnapshots } from './serving';

const FeedbackBody = strict(FeedbackInput);

async function feedback(call: Call) {
  const { project, environment } = call.key;
  const given = parseRequest(FeedbackBody, await readJsonBody(call.request), 400);
  const user = given.user ?? readHeaders(call)['x-user-id'];
  answer(call, await recordFeedback(call.services, { project, environment }, { ...given, user }));
}

const NoQuery = z.strictObject({});

/** For Reins' own routes. Clients add to the query of OpenAI's, as Azure's does with `api-version`. */
const bodyOnly =
  (handler: (call: Call) => unknown): Handler =>
  (call, _id, query) => {
    readQuery(NoQuery, query);
    return handler(call);
  };

function createRoutes(): Routes {
  const snapshots = new ServingSnapshots();
  return {
    'POST /v1/chat/completions': chat,
    ...responsesRoutes,
    ...messagesRoutes,
    'POST /v1/embeddings': embeddings,
    'POST /v1/render': bodyOnly(render),
    'POST /v1/feedback': bodyOnly(feedback),
    'POST /v1/turns': bodyOnly(async (call) => answer(call, await report(call))),
    'GET /v1/models': listModels,
    'GET /v1/models/{id}': getModel,
    'GET /v1/schemas': bodyOnly(listSchemas),
    'GET /v1/bundles/{id}': getBundle,
    'GET /v1/serving': (call, _id, query) => getServing(call, snapshots, query),
  };
}

function noSuchRoute(route: string, known: Routes) {
  const routes = Object.keys(known).join(', ');
  return new Problem(404, 'unknown_url', {
    cause: { en: `The runtime has no ${route}.`, zh: `运行时没有 ${route} 这个接口。` },
    fix: { en: `It serves ${routes}.`, zh: `可用的接口：${routes}。` },
  });
}

function dispatch(routes: Routes, call: Call) {
  const { method, url = '' } = call.request;
  if (method === 'POST' && url === '/v1/chat/completions') return chat(call);
  const [path = '', query] = url.split(/\?(.*)/);
  const [, prefix, id = ''] = path.match(/^(\/v1\/\w+\/)(.+)/) ?? [];
  const handler = routes[`${method} ${path.replace(/\/$/, '')}`] ?? routes[`${method} ${prefix}{id}`];
  if (!handler) throw noSuchRoute(`${method} ${path}`, routes);
  return handler(call, decodePath(id), new URLSearchParams(query));
}

/** Everything under `/v1` and `/api/public`, on plain node:http because every customer's turn passes through it. */
export function createRuntimeApi(services: Services): RequestListener {
  const routes = createRoutes();
  return async (request, response) => {
    if (request.url?.startsWith(LANGFUSE_PATHS)) return getLangfusePrompt(services, request, response);
    const requestId = newRequestId();
    try {
      const key = keyOf(services, request);
      await dispatch(routes, { services, key, requestId, request, response });
    } catch (error) {
      // Whatever a turn was waiting for rejects when its caller leaves.
      if (response.destroyed) return;
      const problem = asProblem(error, services.log);
      if (!response.headersSent) sendProblem({ request, response }, [['x-request-id', requestId]], problem);
      else if (!response.writableEnded) response.destroy();
    }
  };
}
