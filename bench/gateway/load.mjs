import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROTOCOLS } from './protocols.mjs';
import { clock, REPLY } from './serve.mjs';
import { question } from './workload.mjs';

const PATIENCE_MS = 30_000;
let requestNumber = 0;

export const percentile = (values, share) => Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1];

function post({ url, headers }, agent, body, onData, { path, bodyOf } = PROTOCOLS.chat) {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', agent, headers: { 'content-type': 'application/json', ...headers } };
    const request = http.request(url + path, options, (response) => {
      if (response.statusCode !== 200) reject(new Error(`HTTP ${response.statusCode}`));
      response.on('data', onData).on('end', resolve).on('error', reject);
    });
    request
      .on('timeout', () => request.destroy(new Error('timeout')))
      .on('error', reject)
      .end(JSON.stringify(bodyOf(body)));
  });
}

/** Each client sends its next request when its last is answered. Only a whole reply with the exact text counts. */
export async function closedLoop(target, { clients, seconds, stream, fields, system, protocol = PROTOCOLS.chat }) {
  const agent = new http.Agent({ keepAlive: true, timeout: PATIENCE_MS });
  const latencies = [];
  const errors = [];
  const start = clock();
  async function client() {
    while (clock() - start < seconds * 1000) {
      const n = requestNumber++;
      const messages = [{ role: 'user', content: question(n) }];
      const parts = [];
      const sentAt = clock();
      try {
        await post(
          target,
          agent,
          { model: 'shop', user: `user-${n % 1000}`, system: system?.(n), messages, stream, ...fields?.(n) },
          (part) => parts.push(part),
          protocol,
        );
        const ms = clock() - sentAt;
        if (protocol.textOf(Buffer.concat(parts).toString(), stream) !== REPLY) throw new Error('wrong text');
        latencies.push(ms);
      } catch (error) {
        errors.push(error.message);
      }
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const elapsed = clock() - start;
  agent.destroy();
  return {
    requests: latencies.length,
    rate: (latencies.length * 1000) / elapsed,
    p50: percentile(latencies, 0.5),
    errors,
  };
}

/**
 * Holds streams open, each token being the time at which the model sent it. A frame is due when its oldest token was
 * sent or, at a gateway that paces, one window after the frame before. Streams open and close at 500 a second,
 * and the frames that count are those due while all are open.
 */
export async function openStreams(target, { streams, seconds, tokenMs, windowMs }) {
  const agent = new http.Agent({ timeout: PATIENCE_MS });
  const rampMs = streams * 2;
  const from = clock() + rampMs + 1000;
  const to = from + seconds * 1000;
  const lateness = [];
  let openedLate = 0;
  const errors = [];
  async function client(_, n) {
    const offset = (n * rampMs) / streams;
    const messages = [{ role: 'user', content: `slow ${tokenMs} ${Math.round(to + offset)}` }];
    await sleep(offset);
    let rest = '';
    let previous = 0;
    let done = false;
    await post(target, agent, { model: 'shop', user: `user-${n}`, messages, stream: true }, (part) => {
      const now = clock();
      const events = (rest + part.latin1Slice()).split('\n\n');
      rest = events.pop();
      for (const event of events) {
        done = event === 'data: [DONE]';
        const sentAt = /"content":"(\d+)/.exec(event)?.[1];
        if (!sentAt) continue;
        const due = Math.max(Number(sentAt), previous + windowMs);
        if (due > from && due < to) lateness.push(Math.max(0, now - due));
        if (!previous && now > from) openedLate++;
        previous = now;
      }
    });
    if (!done) throw new Error('no [DONE]');
  }
  await Promise.all(
    Array.from({ length: streams }, (_, n) => client(_, n).catch((error) => errors.push(error.message))),
  );
  return { p99: percentile(lateness, 0.99), openedLate, errors };
}
