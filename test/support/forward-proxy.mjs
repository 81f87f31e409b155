import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import tls from 'node:tls';

const LOGIN = ['shop', 'p@ss:word'];

/** A network on loopback with TLS sites, and proxies that want a password and lead to those sites alone. */
export function createNetwork(certificate) {
  const [servers, sockets, sitePorts, proxyPorts] = [[], new Set(), new Set(), new Set()];
  const network = {
    /** Each tunnel that was asked for, as `host:port`. */
    asked: [],
    /** Each connection that reached a site without a proxy. */
    direct: [],
    /** All that the proxies could read of what was sent, and all that the sites got. */
    seen: { proxy: '', site: '' },
    /** Set it to answer a CONNECT in the proxy's place. */
    refuse: undefined,
  };

  async function listen(server) {
    servers.push(server.on('connection', (socket) => sockets.add(socket.on('error', () => {}))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server.address().port;
  }

  function relay(client, port, reader, onConnect) {
    const onward = net.connect(port, '127.0.0.1', () => {
      onConnect?.(onward);
      client.on('data', (bytes) => (network.seen[reader] += bytes.toString('latin1')));
      client.pipe(onward).pipe(client);
    });
    sockets.add(onward.on('error', () => client.destroy()));
    client.on('error', () => onward.destroy());
  }

  function tunnel(client, target, greeting) {
    network.asked.push(target);
    const port = Number(target.split(':').at(-1));
    if (!sitePorts.has(port)) return client.destroy();
    relay(client, port, 'proxy', ({ localPort }) => proxyPorts.add(localPort) && client.write(greeting));
  }

  function onConnect({ url, headers }, client) {
    if (network.refuse) return network.refuse(client);
    if (headers['proxy-authorization'] !== `Basic ${btoa(LOGIN.join(':'))}`)
      return client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    tunnel(client, url, 'HTTP/1.1 200 Connection established\r\n\r\n');
  }

  /** RFC 1928 and 1929, for a host's name. */
  async function onSocks(client) {
    const answer = async (...bytes) => client.write(Buffer.from(bytes)) && (await once(client, 'data'))[0];
    await once(client, 'data');
    const login = await answer(5, 2);
    if (!LOGIN.every((part) => login.includes(part))) return client.end(Buffer.of(1, 1));
    const request = await answer(1, 0);
    const target = `${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`;
    tunnel(client, target, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  }

  return Object.assign(network, {
    async proxy(scheme = 'http') {
      const server = {
        http: () => http.createServer().on('connect', onConnect),
        https: () => https.createServer(certificate).on('connect', onConnect),
        socks5: () => net.createServer(onSocks),
      }[scheme]();
      return `${scheme}://${LOGIN.map(encodeURIComponent).join(':')}@127.0.0.1:${await listen(server)}`;
    },

    /** The https address of a plain server on loopback. */
    async site(url, options = certificate) {
      const { port, pathname } = new URL(url);
      const server = tls.createServer(options, (client) => {
        if (!proxyPorts.has(client.remotePort)) network.direct.push(url);
        relay(client, Number(port), 'site');
      });
      const sitePort = await listen(server);
      sitePorts.add(sitePort);
      return `https://localhost:${sitePort}${pathname.replace(/\/$/, '')}`;
    },

    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}
