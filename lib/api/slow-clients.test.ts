import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { dropStalledClients } from './slow-clients';

const SILENCE_MS = 100;

/** Sends these bytes to a server with this handler. */
async function call(bytes: string, handler: http.RequestListener) {
  const server = http.createServer(handler);
  dropStalledClients(server, SILENCE_MS);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  client.write(bytes);
  const [, response] = await once(server, 'request');
  return { client, response };
}

const post = (length: number, body: string) =>
  `POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: ${length}\r\n\r\n${body}`;

async function stallHalfway() {
  const { client } = await call(post(10, 'half'), (request) => request.resume());
  return text(client);
}

test('a request that stops halfway gets 408', async () => {
  expect(await stallHalfway()).toMatch(/^HTTP\/1.1 408 /);
});

test('a reply that nobody reads is dropped', async () => {
  const { client, response } = await call(post(0, ''), (_, response) => response.end(Buffer.alloc(32 << 20)));
  await once(response, 'close');
  expect((await text(client)).length).toBeLessThan(32 << 20);
});

test.each([
  ['for a slow model', 'Hi'],
  ['for its upload to be read', 'x'.repeat(1 << 20)],
])('a client may wait %s', async (_name, body) => {
  const { client } = await call(post(body.length, body), async (request, response) => {
    // It outlasts three clients that fell silent after it did.
    for (let dropped = 0; dropped < 3; dropped++) await stallHalfway();
    response.end(`Read ${(await text(request)).length}`);
  });
  expect(await text(client)).toMatch(RegExp(`^HTTP/1.1 200 .*Read ${body.length}$`, 's'));
});
