import { question } from '../../../bench/gateway/workload.mjs';
import { ok } from '../../support/session.mjs';
import { until } from '../../support/until.mjs';
import { shipBot, startModel } from './bot.mjs';

const CONVERSATIONS_AT_ONCE = 25;
const TURNS_PER_CONVERSATION = 10;

/**
 * Calls `send(n)` at a steady rate, until the function that it returns is called. It skips calls while `mostAtOnce`
 * are under way, so that a busy machine is not buried.
 */
export function atRate(perSecond, send, mostAtOnce = perSecond / 3) {
  const started = performance.now();
  const underWay = new Set();
  let n = 0;
  const timer = setInterval(() => {
    for (; n < ((performance.now() - started) * perSecond) / 1000; n++) {
      if (underWay.size >= mostAtOnce) continue;
      const sending = send(n).finally(() => underWay.delete(sending));
      underWay.add(sending);
    }
  }, 5);
  return () => {
    clearInterval(timer);
    return Promise.all(underWay);
  };
}

/**
 * Customers of one prompt, spread over the replicas. Half of their turns are streamed, and a third are in stored
 * conversations. `faultOf(reply, said)` says what is wrong with a reply that came whole.
 */
export function createCustomers({ replicas }, bot, faultOf) {
  const tally = { replies: 0, degraded: 0, slowestMs: 0, failures: [], wrong: [] };
  let count = 0;

  function optionsOf(n) {
    const stream = n % 2 === 0;
    if (n % 9 >= 3) return { stream, user: `customer ${n % 1000}` };
    const stored = Math.floor(n / 9) * 3 + (n % 9);
    const generation = Math.floor(stored / (CONVERSATIONS_AT_ONCE * TURNS_PER_CONVERSATION));
    return { stream, user: bot.id, conversation: `${generation}-${stored % CONVERSATIONS_AT_ONCE}` };
  }

  async function send() {
    const n = count++;
    const serving = replicas.filter(({ resting }) => !resting);
    const [said, options] = [question(n), optionsOf(n)];
    const reply = await bot.say(serving[n % serving.length], said, options);
    if (reply.error) return void tally.failures.push(reply.error.code);
    tally.replies++;
    if (options.conversation) tally.stored++;
    if (reply.degraded) tally.degraded++;
    tally.slowestMs = Math.max(tally.slowestMs, reply.ms);
    const fault = faultOf(reply, said);
    if (fault) tally.wrong.push(fault);
  }
  return Object.assign(tally, { bot, send, stored: 0 });
}

/** Ordinary customers, who keep coming until `stop()`. */
export async function startCustomers(context, install, perSecond) {
  const model = await startModel(context, ({ messages }) => ({ deltas: ['re: ', messages.at(-1).content] }));
  const bot = await shipBot(install, model, { on_repeat: 'count' });
  const customers = createCustomers(install, bot, ({ text }, said) => text !== `re: ${said}` && text);
  return Object.assign(customers, { stop: atRate(context.short ? 20 : perSecond, customers.send) });
}

export function reportReplies(report, { replies, failures, wrong }, who = 'Replies') {
  report.atLeast(who, replies, 1);
  report.none('… failed or wrong', [...failures, ...wrong]);
}

/** What the traces, the charts and the conversations hold of these customers' turns, once no more arrives. */
async function countRecords({ reins }, { bot, replies, stored }) {
  const count = async () => {
    const [row] = await reins.sql(
      `SELECT count(*)::int AS traces, count(DISTINCT "requestId")::int AS distinct,
        (SELECT count(*)::int FROM "ConversationEvent" JOIN "Conversation" ON id = "conversationId" WHERE "user" = $1) AS logged
       FROM "Turn" WHERE prompt = $1`,
      [bot.id],
    );
    return row;
  };
  const hasAll = ({ traces, logged }) => traces >= replies && logged >= stored;
  await until('the records', async () => hasAll(await count()), { seconds: 30, everyMs: 200 }).catch(() => {});
  const { items } = await ok(reins.admin.get(`/ratios?prompt=${bot.id}`));
  return { ...(await count()), charted: items.reduce((sum, { turns }) => sum + turns, 0) };
}

/** Each reply is recorded exactly once. */
export async function reportRecords(report, install, customers) {
  const { traces, distinct, charted, logged } = await countRecords(install, customers);
  report.equal('Traces stored', traces, customers.replies);
  report.equal('… of them twice', traces - distinct, 0);
  report.equal('Turns that the charts count', charted, customers.replies);
  report.equal('Turns in the logs of conversations', logged, customers.stored);
}
