import { setTimeout as sleep } from 'node:timers/promises';
import type { Item } from '@/lib/client/routes';
import { RATIOS } from '@/lib/domain/ratio/descriptions';
import type { Ratio } from '@/lib/domain/ratio/ratio';
import { type KnownRatio, ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { type Client, ignoreNotFound } from '../server';
import { localize, printTable, type TerminalText } from '../terminal';
import { type ReplayedTurn, SCENARIO } from './run';

type Figures = Pick<Item<'GET /ratios'>, 'turns' | 'ratios'>;

const MOST_LOOKS = 20;

/** The ratios that a prompt's turns are counted in. A file reports no events or scores. */
export async function ratiosOfReplay(client: Client | undefined, prompt: string) {
  // An older server has none.
  const own = (await client?.call('GET /ratio-definitions', {}).catch(ignoreNotFound))?.items ?? [];
  return ratiosOf(own, prompt).filter(({ kind }) => kind !== 'event' && kind !== 'score');
}

/** Begins to count, and gives what the server has charted since for each arm. Earlier replays are taken off. */
export async function watchRatios(client: Client, prompt: string, environment: string) {
  const from = new Date(Date.now() - 600_000).toISOString();
  async function read() {
    const figures = new Map<string, Figures>();
    for (const arm of ['live', 'canary'] as const)
      for (const item of (await client.call('GET /ratios', { prompt, environment, arm, scenario: SCENARIO, from }))
        .items)
        figures.set(`${arm} ${item.bundle}`, item);
    return figures;
  }
  const before = await read();

  function since(key: string, { turns, ratios }: Figures): [string, Figures] {
    const earlier = before.get(key);
    const less = (name: string, part: keyof Ratio) =>
      (ratios[name]?.[part] ?? 0) - (earlier?.ratios[name]?.[part] ?? 0);
    const gained = Object.keys(ratios).map((name) => [
      name,
      { count: less(name, 'count'), total: less(name, 'total'), countBeforeGuards: less(name, 'countBeforeGuards') },
    ]);
    return [key, { turns: turns - (earlier?.turns ?? 0), ratios: Object.fromEntries(gained) }];
  }

  return async (expected: number) => {
    // Other replicas write their turns behind.
    for (let looks = 1; ; looks++) {
      const gained = new Map([...(await read())].map(([key, figures]) => since(key, figures)));
      if (looks === MOST_LOOKS || [...gained.values()].reduce((sum, { turns }) => sum + turns, 0) >= expected)
        return gained;
      await sleep(250);
    }
  };
}

export function summarizeArms(replayed: ReplayedTurn[], charted?: Map<string, Figures>) {
  const groups = new Map<string, ReplayedTurn[]>();
  for (const turn of replayed) {
    const key = `${turn.arm} ${turn.bundle}`;
    if (!groups.get(key)?.push(turn)) groups.set(key, [turn]);
  }
  return [...groups]
    .sort(([a], [b]) => Number(b.startsWith('live')) - Number(a.startsWith('live')))
    .map(([key, turns]) => {
      const { arm, bundle } = turns[0] as ReplayedTurn;
      const count = (holds: (turn: ReplayedTurn) => unknown) => turns.filter(holds).length;
      const matched = { count: count(({ matched }) => matched), total: count(({ matched }) => matched !== undefined) };
      const figures = charted?.get(key);
      return {
        arm,
        bundle,
        turns: turns.length,
        errors: count(({ error }) => error),
        matched,
        charted: figures?.turns ?? null,
        ratios: figures?.ratios ?? null,
      };
    });
}

const share = (count: number, total: number) => (total ? `${((100 * count) / total).toFixed(1)}%` : '–');

function cellOf({ unit }: KnownRatio, ratio?: Ratio): string {
  if (!ratio?.total) return '–';
  const { count, total, countBeforeGuards } = ratio;
  if (unit === 'milliseconds') return `${Math.round(count / total)} ms`;
  const before = share(countBeforeGuards, total);
  return (
    share(count, total) +
    (countBeforeGuards === count ? '' : localize({ en: ` (${before} before guards)`, zh: `（防护前 ${before}）` }))
  );
}

export function printArms(arms: ReturnType<typeof summarizeArms>, known: KnownRatio[]) {
  const row = (label: TerminalText, cell: (arm: (typeof arms)[number]) => string) => [label, ...arms.map(cell)];
  const rows = [
    row({ en: 'Bundle', zh: '版本包' }, ({ bundle }) => bundle.slice(0, 12) || '–'),
    row({ en: 'Turns', zh: '对话轮次' }, ({ turns }) => String(turns)),
    row(RATIOS.error.name, ({ errors, turns }) => share(errors, turns)),
    row({ en: 'Same reply as the file', zh: '回复与文件一致' }, ({ matched }) => share(matched.count, matched.total)),
    // Nothing is streamed, so nothing is redrawn.
    ...known
      .filter(({ id }) => id !== 'error' && id !== 'redraws')
      .map((ratio) => row(ratio.name, ({ ratios }) => cellOf(ratio, ratios?.[ratio.id]))),
  ];
  const headings: Record<string, TerminalText> = {
    live: { en: 'live', zh: '线上' },
    canary: { en: 'canary', zh: '灰度' },
  };
  printTable(
    ['', ...arms.map(({ arm }) => headings[arm] ?? arm)],
    rows.filter((cells) => cells.slice(1).some((cell) => cell !== '–')),
  );
}
