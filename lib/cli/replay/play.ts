import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '@/lib/domain/problem';
import { accepted, jsonOf, send } from '../http';
import { mapSome } from '../parallel';
import { bearer } from '../server';
import { inWords, withProgress } from '../terminal';
import type { Script } from './scripts';

/** Marks these turns, so that charts and costs can tell them from customers'. */
export const SCENARIO = 'file-replay';
const MOST_TRIES = 6;
/** No key, or no such prompt: every other turn would fail alike. */
const HOPELESS = [401, 403, 404];

export type Played = { arm: string; bundle: string; error?: string; matched?: boolean };
export type Stage = { url: string; key: string; prompt: string; concurrency: number; dryRun: boolean };
type Completion = { choices: { message: { content: string | null } }[] };

async function ask({ url, key }: Stage, request: object, expected?: string): Promise<Played> {
  // No Accept-Language, which a prompt would read as the customer's.
  const headers = { ...bearer(key), 'accept-language': '' };
  const body = new Blob([JSON.stringify(request)], { type: 'application/json' });
  for (let tries = 1; ; tries++) {
    const reply = await send(`${url}/v1/chat/completions`, { method: 'POST', headers, body });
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
      const content = jsonOf<Completion>(accepted(reply)).choices[0]?.message.content;
      return { ...served, matched: expected === undefined ? undefined : content?.trim() === expected.trim() };
    } catch (error) {
      if (!(error instanceof Problem) || HOPELESS.includes(reply.status)) throw error;
      return { ...served, error: inWords(error.details.cause) };
    }
  }
}

/** Each script is another user, so a canary gets its share, and a dialogue is a conversation of its own. */
export function play(stage: Stage, scripts: Script[]): Promise<Played[]> {
  const run = randomUUID().slice(0, 8);
  const total = scripts.reduce((sum, { says }) => sum + says.length, 0);
  return withProgress({ en: 'Replaying', zh: '正在重放' }, async (report) => {
    const played: Played[] = [];
    async function perform({ says, expected, sent }: Script, at: number) {
      const user = `replay-${run}-${at}`;
      const reins = {
        ...sent,
        scenario: SCENARIO,
        dry_run: stage.dryRun,
        conversation: says.length > 1 ? user : undefined,
      };
      for (const content of says) {
        const request = { model: stage.prompt, user, messages: [{ role: 'user', content }], reins };
        played.push(await ask(stage, request, expected));
        report(played.length, total);
      }
    }
    await mapSome(scripts, perform, stage.concurrency);
    return played;
  });
}
