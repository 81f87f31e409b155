// `npm run bench -- ratios [--turns 1000000] [--only throughput|past]`: what 20 rules of one's own cost.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { buildServer } from '../scripts/build.mjs';
import { ok } from '../test/support/session.mjs';
import { timeDashboards } from './dashboards/calls.mjs';
import { fill } from './dashboards/fill.mjs';
import { startGateways } from './gateway/gateways.mjs';
import { closedLoop } from './gateway/load.mjs';
import { median } from './support/median.mjs';
import { cpuMicroseconds } from './support/processes.mjs';

const ROUNDS = 11;

/** Two of them match every reply of the mock and of the past, and a third most questions. */
const RULES = [
  ...[
    '京东 拼多多 淘宝',
    '转人工 人工客服 transfer',
    '抱歉 对不起 sorry apologise',
    '退款 赔偿 补偿 refund',
    '包裹 快递',
    '加微信 WhatsApp',
    '无法 不能 cannot',
    '保证 一定',
  ].map((words) => ({ words: words.split(' ') })),
  { words: ['投诉', '发货', '订单'], in: 'question' },
  ...[
    "reply.contains('优惠券')",
    "reply.contains('Acme') || reply.contains('Globex') || reply.contains('Initech')",
    "reply.matches('(?i)money back|full refund')",
    "reply.matches('[0-9]+ ?元')",
    "reply.endsWith('。')",
    "reply.startsWith('作为')",
    'size(reply) > 500',
    "question.contains('退') && !reply.contains('退')",
    "'transfer' in actions",
    "has(facts.vip) && reply.contains('折')",
    "json.intent == 'refund'",
  ].map((when) => ({ when })),
];

/** What most teams write. One of them matches every reply. */
const PLAIN_RULES = RULES.map((_, at) => ({ when: `reply.contains('${at ? `竞品${at}` : '包裹'}')` }));

async function define({ admin }, rules = RULES) {
  for (const [at, rule] of rules.entries()) await ok(admin.put(`/ratio-definitions/rule-${at}`, rule));
}

const isCounting = async ({ admin }) =>
  (await ok(admin.get('/ratio-definitions'))).items.some(({ counting }) => counting);

/** Two installs take turns, and each round of one is held against the next round of the other. */
async function throughput(stops) {
  const [plain, ruled] = [await startGateways({ alone: true }, stops), await startGateways({ alone: true }, stops)];
  for (const [name, rules, stream] of [
    ['Plain rules, JSON', PLAIN_RULES, false],
    ['Mixed rules, JSON', RULES, false],
    ['Mixed rules, streamed', RULES, true],
  ]) {
    await define(ruled.reins, rules);
    while (await isCounting(ruled.reins)) await sleep(200);
    async function round({ targets: { reins } }, seconds) {
      const before = cpuMicroseconds(reins.pid);
      const { rate, requests } = await closedLoop(reins, { clients: 32, seconds, stream });
      await sleep(600);
      return { rate, cpu: (cpuMicroseconds(reins.pid) - before) / requests };
    }
    for (const install of [plain, ruled]) await round(install, 3);
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push([await round(plain, 1), await round(ruled, 1)]);
    const middle = (read) => median(rounds.map(read));
    console.log(
      `${name}: ${middle(([one]) => one.rate).toFixed(0)} requests/s without rules. With ${RULES.length}: ` +
        `${middle(([one, other]) => other.rate / one.rate).toFixed(3)} of that (goal 0.9), and ` +
        `${middle(([one, other]) => other.cpu - one.cpu).toFixed(0)} µs more on ${middle(([one]) => one.cpu).toFixed(0)} µs a request`,
    );
  }
}

async function past(stops, turns) {
  const { reins, targets } = await startGateways({ alone: true }, stops);
  await fill(reins, {
    turns,
    onDay: (left) => process.stderr.isTTY && process.stderr.write(`\rFilling: ${left} days left `),
  });
  // One client without a pause, which is more than a thousand turns a second.
  const serve = (seconds) => closedLoop(targets.reins, { clients: 1, seconds });
  await serve(3);
  const idle = await serve(3);
  const started = performance.now();
  await define(reins);
  const meanwhile = [];
  while (await isCounting(reins)) meanwhile.push(await serve(2));
  const seconds = (performance.now() - started) / 1000;

  const { items } = await ok(reins.admin.get('/ratios?minutes=50000'));
  const sum = (read) => items.reduce((total, figures) => total + read(figures), 0);
  const missed = RULES.filter((_, at) => sum(({ ratios }) => ratios[`rule-${at}`].total) !== sum((all) => all.turns));
  const failed = meanwhile.flatMap(({ errors }) => errors).length;
  console.log(
    `\n${turns} past turns counted for ${RULES.length} rules in ${seconds.toFixed(0)} s (goal 300 for a million)`,
  );
  console.log(
    `Meanwhile: ${median(meanwhile.map(({ rate }) => rate)).toFixed(0)} turns/s at a median of ` +
      `${median(meanwhile.map(({ p50 }) => p50)).toFixed(2)} ms, against ${idle.rate.toFixed(0)} and ${idle.p50.toFixed(2)} ms before. ${failed} failed.`,
  );
  console.log(`Rules whose total is not the number of turns: ${missed.length}`);
  if (failed || missed.length) process.exitCode = 1;
  await timeDashboards(reins);
}

export default async function ratios(args) {
  const options = { turns: { type: 'string', default: '1000000' }, only: { type: 'string' } };
  const { turns, only } = parseArgs({ args, options }).values;
  await buildServer();
  for (const [name, run] of Object.entries({ throughput, past })) {
    const stops = [];
    try {
      if (!only || only === name) await run(stops, Number(turns));
    } finally {
      for (const stop of stops.reverse()) await stop();
    }
  }
}
