import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { ok } from './session.mjs';

/** A webhook's endpoint, set up in Reins under this id. It takes only events whose signature holds. */
export async function startReceiver(admin, id, topics = []) {
  const events = [];
  let answer = () => ({});
  const server = http.createServer(async (request, response) => {
    const event = {
      id: request.headers['webhook-id'],
      ...new Webhook(secret).verify(await text(request), request.headers),
    };
    events.push(event);
    const { status = 200, body = {}, headers } = await answer(event);
    response.writeHead(status, headers).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  const { secret } = await ok(admin.put(`/webhooks/${encodeURIComponent(id)}`, { url, topics }));
  return {
    url,
    secret,
    events,
    /** Forgets the events so far. `next(event)` returns `{status, body, headers}`. */
    answer(next = () => ({})) {
      events.length = 0;
      answer = next;
    },
    close: () => server.close().closeAllConnections(),
  };
}
