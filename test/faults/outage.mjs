// The database stops: no reply fails, also from a replica that restarts meanwhile, and the counts add up afterwards.
import { setTimeout as sleep } from 'node:timers/promises';
import { obedient } from '../support/bot.mjs';
import { until } from '../support/until.mjs';
import { shipBot, startModel } from './support/bot.mjs';
import { growthOf, MOST_GROWTH_MB, watchMemory } from './support/memory.mjs';
import { reportRecords, reportReplies, startCustomers } from './support/traffic.mjs';

const recall = (body) =>
  body.messages.at(-1).content === 'What did I say?'
    ? body.messages.find(({ role }) => role === 'user').content
    : obedient(body);

export async function outage(context) {
  const { cluster, report, short } = context;
  const { postgres, replicas, reins } = cluster;
  const [restarted, ...others] = replicas;
  const seconds = short ? 2 : 60;
  const clerk = await shipBot(cluster, await startModel(context, recall), {
    actions: [{ name: 'quote', once_per: 'turn' }],
  });
  const customers = await startCustomers(context, cluster, 300);
  const chat = { user: 'regular', conversation: 'before' };
  await clerk.say(others[0], 'My order is 1234.', chat);
  await sleep(short ? 200 : 5000);

  const memory = watchMemory(others);
  await postgres.stop();
  const isOver = sleep(seconds * 1000);
  await sleep(seconds * 250);
  await restarted.stop();
  await restarted.start();
  const [remembered, action, afresh, control] = await Promise.all([
    clerk.say(others[0], 'What did I say?', chat),
    clerk.say(others[0], 'do quote', { user: 'buyer' }),
    clerk.say(restarted, 'Hello'),
    reins.admin.get('/prompts'),
  ]);
  await isOver;
  await postgres.start();

  const returned = performance.now();
  for (const replica of replicas)
    await until('actions to work', async () => (await clerk.say(replica, 'do quote', { user: 'buyer' })).toolCalls);
  const recoveryMs = performance.now() - returned;
  await sleep(short ? 200 : 3000);
  await customers.stop();

  report.figure('Stopped for, s', seconds);
  reportReplies(report, customers);
  report.atLeast('… marked as degraded', customers.degraded, 1);
  report.figure('… the slowest, ms', customers.slowestMs);
  report.equal('A replica that restarted answers, as degraded', afresh.text === 're: Hello' && afresh.degraded, true);
  report.equal('A conversation keeps its history', remembered.text === 'My order is 1234.', true);
  report.equal('An action is refused in words', Boolean(action.text) && !action.toolCalls, true);
  report.equal('The control API says', `${control.status} ${control.body.code}`, '503 database_unavailable');
  report.figure('Actions work again on every replica after, ms', recoveryMs);
  report.atMost("Growth of a replica's memory, MB", growthOf(memory()), MOST_GROWTH_MB);
  await reportRecords(report, cluster, customers);
}
