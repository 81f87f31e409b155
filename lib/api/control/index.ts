import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono, type Context as Http } from 'hono';
import { databaseUnavailable } from '@/lib/adapters/database/link';
import { authorize, type Principal } from '@/lib/control/base/access/authorize';
import type { Operation, PublicContext } from '@/lib/control/base/operation';
import { operations } from '@/lib/control/registry';
import { parseRequest } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { localeOf } from '@/lib/domain/wording';
import type { Services } from '@/lib/serving/platform/services';
import { asProblem } from '../unexpected';
import { diskFull, isDiskFull, type Storage } from './full-disk';
import { createUploadQueue, limitBody, readInput } from './input';
import { openApi } from './openapi';
import { originOf, refuseOtherSites, type Site } from './origin';
import { problemResponse } from './problem';
import { routeOf } from './route';
import { answerLogin, loginOf } from './session';

const localeFor = (http: Http) => localeOf(http.req.header('accept-language'));

async function explain(error: Error, { link, log }: Services, storage: Storage) {
  const problem =
    error instanceof Problem || (await link.isReachable()) ? asProblem(error, log) : databaseUnavailable();
  const isVague = problem.code === 'internal_error' || problem.code === 'database_unavailable';
  return isVague && (await isDiskFull(error, storage)) ? diskFull() : problem;
}

function download(file: File): Response {
  const name = encodeURIComponent(file.name).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return new Response(file, {
    headers: { 'content-type': file.type, 'content-disposition': `attachment; filename*=UTF-8''${name}` },
  });
}

/** Everything under `/api`: logins, and each operation as a route. */
export function createControlApi(services: Services, site: Site & Storage): RequestListener {
  const queueIfLarge = createUploadQueue();

  async function callerOf(http: Http): Promise<Principal> {
    const authorization = http.req.header('authorization');
    if (!authorization) return loginOf(http, services, site);
    const { id, project, environment, ownerId } = services.keyring.check(authorization, 'deploy');
    return { userId: ownerId, key: { id, project, environment } };
  }

  async function admit(http: Http, { permission }: Operation) {
    const visit: PublicContext = {
      ...services,
      locale: localeFor(http),
      headers: http.req.raw.headers,
      origin: originOf(http, site).origin,
    };
    if (permission === 'anyone') return visit;
    if (permission === 'signed-in') return { ...visit, ...(await loginOf(http, services, site)) };
    const project = (http.req.param('project') ?? '').replaceAll('\0', '');
    return { ...visit, project, actor: await authorize(services.db, await callerOf(http), project, permission) };
  }

  async function answer(http: Http, operation: Operation) {
    const { inputFormat, method } = routeOf(operation);
    const context = await admit(http, operation);
    const anonymous = operation.permission === 'anyone';
    const run = async () =>
      operation.handler(parseRequest(operation.input, await readInput(http, inputFormat, anonymous)), context);
    const output = await (anonymous ? run() : queueIfLarge(http, run));
    if (method !== 'GET') await services.changes.sync();
    if (output instanceof File) return download(output);
    const status = typeof operation.status === 'function' ? operation.status(output) : (operation.status ?? 200);
    // Parsing drops whatever the schema does not name, such as a hash on a database row.
    return http.json(operation.output.parse(output) as object, status);
  }

  const app = new Hono();
  app.use(refuseOtherSites(site), async (http, next) => {
    await next();
    http.header('cache-control', 'no-store');
  });
  app.use(async (_, next) => {
    if (!services.link.up) throw databaseUnavailable();
    await next();
  });
  app.on(['GET', 'POST'], '/api/auth/*', limitBody('anonymous'), (http) => answerLogin(http, services, site));

  let description: object | undefined;
  app.get('/api/v1/openapi.json', (http) => {
    description ??= openApi(operations);
    return http.json(description);
  });

  // "{" sorts after letters, so a fixed segment is tried before a variable one.
  for (const operation of operations.toSorted((a, b) => (a.route < b.route ? -1 : 1))) {
    const { method, path } = routeOf(operation);
    app.on(method, path.replace(/\{(\w+)\}/g, ':$1'), (http) => answer(http, operation));
  }
  app.notFound((http) =>
    problemResponse(notFound({ en: 'operation', zh: '接口' }, `${http.req.method} ${http.req.path}`), localeFor(http)),
  );
  app.onError(async (error, http) => problemResponse(await explain(error, services, site), localeFor(http)));
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false });
  return (request, response) => {
    // The rest of a refused body is read and dropped. Cut off instead, its sender would never see the refusal.
    response.once('finish', () => request.removeAllListeners('data').resume());
    return listener(request, response);
  };
}
