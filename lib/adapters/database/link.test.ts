import { once } from 'node:events';
import net from 'node:net';
import { pino } from 'pino';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Link } from './link';

const linkTo = (url: string) => new Link(url, pino({ level: 'silent' }), async () => {});

afterEach(() => vi.useRealTimers());

test.each([
  ['a server that is stuck', 'postgresql://localhost/reins', 'gave up'],
  ['the embedded database, which is busy', 'postgresql://localhost/postgres?host=%2Fdata', 'history'],
])("a turn's query takes 20 s on %s", async (_, url, outcome) => {
  vi.useFakeTimers();
  const query = new Promise((answer) => setTimeout(answer, 20_000, 'history'));
  const asked = linkTo(url)
    .withDeadline(query)
    .catch(() => 'gave up');
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await asked).toBe(outcome);
});

test.each([
  ['28P01', 'wrong password', 'wrong password'],
  ['57P03', 'still starting up', 'serves its snapshot'],
])('a start that the server answers with %s, %s', async (code, message, outcome) => {
  const fields = `SFATAL\0C${code}\0M${message}\0\0`;
  const refusal = Buffer.from(`E\0\0\0${String.fromCharCode(fields.length + 4)}${fields}`);
  const server = net.createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(refusal)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const link = linkTo(`postgresql://reins@127.0.0.1:${(server.address() as net.AddressInfo).port}/reins`);
  onTestFinished(() => {
    link.stop();
    server.close();
  });
  const started = link.start(true).then(() => 'serves its snapshot');
  expect(await started.catch((error) => error.message)).toBe(outcome);
});
