import { once } from 'node:events';
import http from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

/** Keeps each JSON POST as `{url, body}`. `answer(request)` gives the reply's body. */
export async function startListener(answer = () => ({}), { status = 200, headers } = {}) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    requests.push({ url: new URL(request.url, url), body: JSON.parse((await text(request)) || 'null') });
    response.writeHead(status, headers).end(JSON.stringify(answer(requests.at(-1))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}

function decode(raw) {
  const split = raw.indexOf('\r\n\r\n');
  const [head, body] = [raw.slice(0, split), raw.slice(split + 4)];
  if (/encoding: base64/i.test(head)) return { head, text: Buffer.from(body, 'base64').toString() };
  if (!/encoding: quoted-printable/i.test(head)) return { head, text: body };
  const escaped = body.replaceAll('=\r\n', '').replaceAll('%', '%25').replaceAll('=', '%');
  return { head, text: decodeURIComponent(escaped) };
}

/** A real SMTP server that wants this password, and keeps each mail as `{to, head, text}`. */
export async function startMailServer(password) {
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: (given, _, done) =>
      given.password === password ? done(null, { user: given.username }) : done(new Error('No')),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), ...decode(String(await buffer(stream))) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `smtp://127.0.0.1:${server.server.address().port}`, mails, close: () => server.close() };
}
