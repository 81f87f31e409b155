import { once } from 'node:events';
import http, { type RequestListener } from 'node:http';
import https from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { readProxy, withProxy } from '@/lib/adapters/proxy';
import type { Settings } from '@/lib/adapters/settings';
import { answerLiveness, createReadiness } from '@/lib/api/health';
import { createMetricsApi } from '@/lib/api/metrics';
import { createResponseClass } from '@/lib/api/response';
import { createRuntimeApi } from '@/lib/api/runtime';
import { createCallbackApis } from '@/lib/api/runtime/callbacks';
import { dropStalledClients } from '@/lib/api/slow-clients';
import { refuseUnreadable } from '@/lib/api/unreadable';
import { loadExtras } from '@/lib/control/extras';
import { resumeActions } from '@/lib/serving/actions/routines';
import { startRoutines } from '@/lib/serving/platform/routines';
import type { Services } from '@/lib/serving/platform/services';
import { createPorts } from '@/lib/serving/ports';
import { spooledFeedback } from '@/lib/serving/recorder/feedback';
import { openPlatform } from './platform';

/** `runtime` serves turns alone, `api` adds the control API and background work, and `panel` adds the pages. */
type ServerMode = 'runtime' | 'api' | 'panel' | 'dev';

const DRAIN_MS = 30_000;
const LAST_WRITES_MS = 22_000;

const notServed: RequestListener = (_, response) => response.writeHead(404).end('This replica does not serve that.\n');

/** Open replies finish first, within a limit. */
async function drain(server: http.Server) {
  const closed = once(server.close(), 'close');
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const limit = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(idle);
  clearTimeout(limit);
}

/** A runtime replica runs no jobs, but it does carry on the action runs of one that died. */
function startRuntimeOnly(services: Services) {
  services.onStop(startRoutines([resumeActions], services));
  return notServed;
}

async function serve(settings: Settings, mode: ServerMode, onStop: Services['onStop']) {
  readProxy();
  // Sign-on's library calls through this agent.
  withProxy(https.globalAgent);
  const replica = { isDegraded: () => false, isDraining: () => !server.listening };
  const server: http.Server = http.createServer({
    keepAliveTimeout: 65_000,
    ServerResponse: createResponseClass(replica),
  });
  dropStalledClients(server);
  server.on('clientError', refuseUnreadable);
  // The rest loads while the database starts in its own process.
  const [{ platform, queue }, full, panel] = await Promise.all([
    openPlatform(settings, mode === 'runtime', onStop),
    mode === 'runtime' ? loadExtras('runtime').then(() => undefined) : import('./control'),
    mode === 'panel' || mode === 'dev'
      ? import('@/lib/api/panel').then(({ createPanel }) => createPanel(server, mode === 'dev'))
      : notServed,
  ]);
  const { link } = platform;
  replica.isDegraded = () => link.wasRecentlyDegraded;
  if (full) await link.withFallback(queue.open, () => {});
  const setupPath = await full?.prepareFirstRun(platform, settings);
  const ports = await createPorts(platform);
  const services: Services = { ...platform, ports };
  spooledFeedback(services);

  const runtime = createRuntimeApi(services);
  const metrics = createMetricsApi(services);
  const callbacks = createCallbackApis(services);
  const control = full ? full.startControl(services, settings, queue) : startRuntimeOnly(services);
  const readiness = createReadiness(platform, () => {
    if (replica.isDraining()) return 'draining';
    if (!ports.bundles.hasLoaded()) return 'starting';
    return link.degraded || (full && !queue.isWorking()) ? 'degraded' : 'ready';
  });
  server.on('request', (request, response) => {
    const path = request.url ?? '/';
    if (path.startsWith('/v1/') || path.startsWith('/api/public/')) runtime(request, response);
    else if (path.startsWith('/api/')) control(request, response);
    else if (path === '/healthz') answerLiveness(request, response);
    else if (path === '/readyz') readiness(request, response);
    else if (path === '/metrics') metrics(request, response);
    else (callbacks.find(([prefix]) => path.startsWith(prefix))?.[1] ?? panel)(request, response);
  });
  await once(server.listen({ port: settings.port, host: settings.host, backlog: 4096 }), 'listening');
  onStop(async () => {
    await drain(server);
    // If the database is stuck, giving it up sends what is still queued to the spool.
    setTimeout(() => link.stop(), LAST_WRITES_MS).unref();
  });

  const host = isIPv6(settings.host) ? `[${settings.host}]` : settings.host;
  const url = `http://${host}:${(server.address() as AddressInfo).port}`;
  return { url, services, setupLink: setupPath && (settings.publicUrl ?? url) + setupPath };
}

export async function startServer(settings: Settings, mode: ServerMode) {
  const stops: (() => unknown)[] = [];
  async function stop() {
    for (const step of stops.splice(0).reverse()) await Promise.resolve().then(step).catch(console.error);
  }
  try {
    return { ...(await serve(settings, mode, (step) => stops.push(step))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Stops cleanly on Ctrl+C or SIGTERM. npm passes a signal on, so it may come twice. */
export function stopOnSignal(stop: () => Promise<unknown>) {
  let stopping = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (!stopping) void stop().finally(() => process.exit(0));
      stopping = true;
    });
  }
}
