// HTTPS_PROXY and NO_PROXY, for every outgoing call. The proxy gets a tunnel to one host, and sees nothing inside it.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape as unescapeUrl } from 'node:querystring';
import { Problem } from '@/lib/domain/problem';

const TUNNEL_MS = 10_000;
const VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

const unbracketed = (host: string) => host.replace(/^\[|\]$/g, '');

/** Throws if the variable holds no proxy's address. It is never quoted, since it may hold a password. */
export function readProxy(): URL | undefined {
  const name = VARIABLES.find((variable) => process.env[variable]);
  if (!name) return undefined;
  const given = String(process.env[name]).trim();
  const address = given.includes('://') ? given : `http://${given}`;
  if (/^(https?|socks|socks5h?):\/\/[^/]/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Problem(400, 'invalid_proxy', {
    cause: { en: `${name} is not the address of a proxy.`, zh: `${name} 不是有效的代理地址。` },
    fix: {
      en: 'Write it like http://user:password@proxy.example.com:3128, with special characters percent-encoded.',
      zh: '请写成 http://user:password@proxy.example.com:3128 的形式，特殊字符需要百分号编码。',
    },
  });
}

function isInRange(host: string, range: string) {
  const [network = '', bits] = range.split('/');
  const version = isIP(host);
  const length = version === 4 ? 32 : 128;
  if (isIP(network) !== version || !/^\d+$/.test(bits ?? '0') || Number(bits) > length) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? length), family);
  return list.check(host, family);
}

/** Whether a list such as NO_PROXY names this host, one of its parent domains, or its range of addresses. */
export function bypassesProxy(list: string, host: string, port: number): boolean {
  return list
    .toLowerCase()
    .split(/[,\s]+/)
    .some((entry) => {
      const [, name = entry, onlyPort] = entry.match(/^(\[.+\]|[^:]+):(\d+)$/) ?? [];
      if (!name || (onlyPort && Number(onlyPort) !== port)) return false;
      if (name === '*') return true;
      return isIP(host) ? isInRange(host, unbracketed(name)) : `.${host}`.endsWith(name.replace(/^(\*?\.)?/, '.'));
    });
}

const credentialsOf = ({ username, password }: URL) => [username, password].map((part) => unescapeUrl(part));

async function bySocks(proxy: URL, host: string, port: number): Promise<Socket> {
  const { SocksClient } = (await import('socks')).default;
  const [userId, password] = credentialsOf(proxy);
  const { socket } = await SocksClient.createConnection({
    proxy: { type: 5, host: unbracketed(proxy.hostname), port: Number(proxy.port) || 1080, userId, password },
    command: 'connect',
    destination: { host, port },
    timeout: TUNNEL_MS,
  });
  return socket;
}

async function byConnect(proxy: URL, host: string, port: number): Promise<Socket> {
  const target = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const login = proxy.username && `Basic ${Buffer.from(credentialsOf(proxy).join(':')).toString('base64')}`;
  const request = (proxy.protocol === 'https:' ? https : http).request(proxy.origin, {
    method: 'CONNECT',
    path: target,
    headers: { host: target, connection: 'keep-alive', ...(login && { 'proxy-authorization': login }) },
    // Or Node would expect the name in the Host header on the proxy's own certificate.
    servername: isIP(unbracketed(proxy.hostname)) ? '' : proxy.hostname,
    agent: false,
  });
  const timer = setTimeout(() => request.destroy(new Error('no answer')), TUNNEL_MS);
  const [{ statusCode }, socket] = await once(request.end(), 'connect').finally(() => clearTimeout(timer));
  if (statusCode >= 200 && statusCode < 300) return socket.setNoDelay(true);
  socket.destroy();
  throw new Error(`HTTP ${statusCode}`);
}

/**
 * The socket on which to speak TLS with this host, or nothing if it is dialled directly. A failure's code begins with
 * HTTPS_PROXY, which tells callers that nothing was sent, and people where to look.
 */
export async function openTunnel(host: string, port: number): Promise<Socket | undefined> {
  const proxy = readProxy();
  if (!proxy || bypassesProxy(process.env.no_proxy || process.env.NO_PROXY || '', host, port)) return undefined;
  return (proxy.protocol.startsWith('socks') ? bySocks : byConnect)(proxy, host, port).catch((error) => {
    const code = `HTTPS_PROXY: ${error.code ?? error.message}`;
    throw Object.assign(new Error(code), { code });
  });
}

/** For libraries that call `node:https`. Plain http stays direct: it is a local server, and a proxy could read its key. */
export function withProxy<Agent extends http.Agent>(agent: Agent): Agent {
  if (!(agent instanceof https.Agent)) return agent;
  agent.createConnection = (options, done) => {
    openTunnel(options.host ?? 'localhost', Number(options.port))
      .then((socket) => https.Agent.prototype.createConnection.call(agent, { ...options, ...(socket && { socket }) }))
      .then(
        (secured) => done?.(null, secured as Socket),
        (error) => done?.(error, undefined as never),
      );
    return undefined;
  };
  return agent;
}
