import { Agent, buildConnector } from 'undici';
import { openTunnel } from './proxy';

/** An undici agent whose https calls heed the proxy. It is apart from that, since the CLI starts faster without undici. */
export function createDispatcher(options: Omit<Agent.Options, 'connect'> = {}) {
  const connect = buildConnector({ autoSelectFamily: true } as buildConnector.BuildOptions);
  return new Agent({
    ...options,
    connect(target, done) {
      if (target.protocol !== 'https:') return connect(target, done);
      openTunnel(target.hostname, Number(target.port) || 443)
        .then((httpSocket) => connect({ ...target, httpSocket }, done))
        .catch((error) => done(error, null));
    },
  });
}
