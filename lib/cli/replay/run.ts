import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '@/lib/domain/problem';
import { parseReply, requireSuccess, sendRequest } from '../http';
import { mapConcurrently } from '../parallel';
import { bearer } from '../server';
import { localize, withProgress } from '../terminal';
import type { Dialogue } from './dialogues';

/** Marks these turns, so that charts and costs can tell them from customers'. */
export const SCENARIO = 'file-replay';
const MOST_TRIES = 6;
/** No key, or no such prompt: every other turn would fail alike. */
const HOPELESS = [401, 403, 404];

export type ReplayedTurn = { arm: string; bundle: string; error?: string; matched?: boolean };
type ReplayOptions = { url: string; key: string; prompt: string; concurrency: number; dryRun: boolean };
type Completion = { choices: { message: { content: string | null } }[] };

async function ask({ url, key }: ReplayOptions, request: object, expected?: string): Promise<ReplayedTurn> {
  // No Accept-Language, which a prompt would read as the customer's.
  const headers = { ...bearer(key), 'accept-language': '' };
  const body = new Blob([JSON.stringify(request)], { type: 'application/json' });
  for (let tries = 1; ; tries++) {
    const reply = await sendRequest(`${url}/v1/chat/completions`, { method: 'POST', headers, body });
    const pause = Number(reply.headers['retry-after'] ?? tries);
    if (reply.status === 429 && tries < MOST_TRIES && pause <= 60) {
      await sleep(pause * 1000);
      continue;
    }
    const served = {
      arm: String(reply.headers['x-reins-arm'] ?? '–'),
      bundle: String(reply.headers['x-reins-bundle'] ?? ''),
    };
    try {
      const content = parseReply<Completion>(requireSuccess(reply)).choices[0]?.message.content;
      return { ...served, matched: expected === undefined ? undefined : content?.trim() === expected.trim() };
    } catch (error) {
      if (!(error instanceof Problem) || HOPELESS.includes(reply.status)) throw error;
      return { ...served, error: localize(error.details.cause) };
    }
  }
}

/** Each dialogue is another user, so a canary gets its share, and a conversation of its own. */
export function replayDialogues(options: ReplayOptions, dialogues: Dialogue[]): Promise<ReplayedTurn[]> {
  const run = randomUUID().slice(0, 8);
  const total = dialogues.reduce((sum, { messages }) => sum + messages.length, 0);
  return withProgress({ en: 'Replaying', zh: '正在重放' }, async (report) => {
    const replayed: ReplayedTurn[] = [];
    async function perform({ messages, expected, sent }: Dialogue, at: number) {
      const user = `replay-${run}-${at}`;
      const reins = {
        ...sent,
        scenario: SCENARIO,
        dry_run: options.dryRun,
        conversation: messages.length > 1 ? user : undefined,
      };
      for (const content of messages) {
        const request = { model: options.prompt, user, messages: [{ role: 'user', content }], reins };
        replayed.push(await ask(options, request, expected));
        report(replayed.length, total);
      }
    }
    await mapConcurrently(dialogues, perform, options.concurrency);
    return replayed;
  });
}
