import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { HOUR_MS } from '@/lib/domain/time';

type Shop = { prompt: string; salesPrompt: string; questions: string[] };

const FIRST_CUSTOMERS = 20;
const BUSY = { everyMs: 1000, forMs: HOUR_MS };
/** A demo left running must not fill the disk. */
const QUIET_EVERY_MS = 10_000;

/** One simulated customer, who asks up to three different questions. */
async function visit(client: OpenAI, prompt: string, questions: string[], signal: AbortSignal) {
  const user = `customer-${randomUUID().slice(0, 8)}`;
  const headers = { 'X-Conversation-ID': randomUUID() };
  const asked = new Set(Array.from({ length: randomInt(1, 4) }, () => questions[randomInt(questions.length)] ?? ''));
  for (const content of asked) {
    if (signal.aborted) return;
    const messages = [{ role: 'user' as const, content }];
    await client.chat.completions.stream({ model: prompt, user, messages }, { headers }).done();
  }
}

/** Sends customers through the runtime until `signal` aborts. Resolves once the first ones have been answered. */
export async function startTraffic(url: string, apiKey: string, shops: Shop[], signal: AbortSignal) {
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 });
  const wave = () =>
    Promise.all(
      shops.flatMap(({ prompt, salesPrompt, questions }) =>
        [prompt, salesPrompt].map((asked) => visit(client, asked, questions, signal)),
      ),
    );
  await Promise.all(Array.from({ length: FIRST_CUSTOMERS }, wave));

  const quietFrom = Date.now() + BUSY.forMs;
  void (async () => {
    while (!signal.aborted) {
      // A visitor may revoke the key or take a shop offline. Its customers are then refused, as real ones would be.
      await Promise.allSettled([wave(), sleep(Date.now() < quietFrom ? BUSY.everyMs : QUIET_EVERY_MS)]);
    }
  })();
}
