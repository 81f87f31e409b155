import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';

/** Where a connection string leads: a server's port, or the embedded database's socket. */
function addressOf(url) {
  const folder = url.searchParams.get('host');
  const port = Number(url.port || 5432);
  return folder ? { path: path.join(folder, `.s.PGSQL.${port}`) } : { host: url.hostname, port };
}

/**
 * A loopback proxy in front of a test database. Give its `url` to a replica, then cut that replica off:
 * `refuse()` is a stopped server, `silence()` a broken network, and `restore()` ends either.
 */
export async function startDatabaseProxy(databaseUrl) {
  const url = new URL(databaseUrl);
  const address = addressOf(url);
  const sockets = new Set();
  let silent = false;

  function relay(from, to) {
    sockets.add(from);
    from.setNoDelay(true);
    from.on('data', (bytes) => to.write(bytes));
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      to.end();
    });
    if (silent) from.pause();
  }

  const server = net.createServer((client) => {
    const database = net.connect(address);
    relay(client, database);
    relay(database, client);
  });
  const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address();
  Object.assign(url, { hostname: '127.0.0.1', port, search: '' });

  function refuse() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }

  return {
    url: url.href,
    /** Open connections end, and new ones are refused. */
    refuse,
    close: refuse,

    /** Connections open and stay open, but no byte passes. What was sent meanwhile arrives after `restore()`. */
    silence() {
      silent = true;
      for (const socket of sockets) socket.pause();
    },

    async restore() {
      silent = false;
      for (const socket of sockets) socket.resume();
      if (!server.listening) await listen(port);
    },
  };
}
