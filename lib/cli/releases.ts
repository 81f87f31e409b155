import { setTimeout as sleep } from 'node:timers/promises';
import type { Item, Output } from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import type { Server } from './server';
import { print, withProgress } from './terminal';

export type ApiRelease = Output<'GET /releases/{id}'>;

export const releaseUrl = ({ url }: Server, { id }: Pick<ApiRelease, 'id'>) => `${url}/releases/${id}`;

export function printReleaseState({ number, prompt, environment, state, percent, bundle }: Item<'GET /releases'>) {
  const states: Record<ApiRelease['state'], Wording> = {
    review: { en: 'is in review', zh: '评审中' },
    canary: { en: `is a canary at ${percent}%`, zh: `灰度中（${percent}%）` },
    live: { en: 'is live', zh: '已上线' },
    superseded: { en: 'was superseded', zh: '已被取代' },
    rolled_back: { en: 'was rolled back', zh: '已回滚' },
    closed: { en: 'was closed', zh: '已关闭' },
  };
  const short = bundle.slice(0, 12);
  print(
    {
      en: `Release #${number} of ${prompt} ${states[state].en} in ${environment} (bundle ${short}).`,
      zh: `${prompt} 的发布 #${number} 在 ${environment} ${states[state].zh}（版本包 ${short}）。`,
    },
    state === 'live' || state === 'canary' ? 'green' : 'yellow',
  );
}

const LONGEST_OUTAGE_MS = 60_000;
const LONGEST_PAUSE_MS = 3000;

/** Reads until `isDone`, less and less often. A restart of the server does not end the wait. */
export async function poll<State>(read: () => Promise<State>, isDone: (state: State) => boolean): Promise<State> {
  let answeredAt = Date.now();
  for (let pause = 100; ; pause = Math.min(pause * 1.15, LONGEST_PAUSE_MS)) {
    try {
      const state = await read();
      if (isDone(state)) return state;
      answeredAt = Date.now();
    } catch (error) {
      if (!(error instanceof Problem) || error.status < 500 || Date.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
    }
    await sleep(pause);
  }
}

export async function runSandboxAndWait(
  server: Server,
  id: string,
  sample?: number,
  retest = false,
): Promise<ApiRelease> {
  await server.call('POST /releases/{id}/sandbox', { id, sample, retest });
  return withProgress({ en: 'Sandbox', zh: '沙盒测试' }, (report) =>
    poll(
      () => server.call('GET /releases/{id}', { id }),
      ({ sandbox, state }) => {
        const running = retest ? sandbox.retest : sandbox.running;
        if (running) report(running.done, running.total);
        return !running || (!retest && state !== 'review');
      },
    ),
  );
}
