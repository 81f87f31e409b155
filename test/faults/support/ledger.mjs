import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { obedient } from '../../support/bot.mjs';
import { startReceiver } from '../../support/receiver.mjs';
import { ok } from '../../support/session.mjs';
import { saveCorpus, savePrompt } from '../../support/ship.mjs';
import { until } from '../../support/until.mjs';
import { shipBot, startModel } from './bot.mjs';

const parameters = { type: 'object', properties: { order: { type: 'string' } } };
const column = async (reins, text, ...values) => (await reins.sql(text, values)).map(({ entry }) => entry);

function answered(reply) {
  if (reply.error) throw new Error(reply.error.code);
  return reply;
}

/** For each kind of write: `write(n)` gives an entry once Reins has acknowledged it, and `read()` all that it holds. */
function kindsOf({ reins, replicas, signer }, bot, happened) {
  const { admin } = reins;
  const { id } = bot;
  const save = (name, n) =>
    savePrompt(admin, { id: name, model: { use: `${id}/mock` }, messages: [{ role: 'system', content: `${n}` }] });
  const replicaFor = (n) => replicas[n % replicas.length];

  /** As a customer who insists: on two replicas at once, and again after each failure. Then an old order again. */
  async function order(n) {
    const ask = async (replica, number) => {
      const said = `do ${number % 2 ? 'refund' : 'quote'} {"order":"${number}"}`;
      const { toolCalls = [] } = answered(await bot.say(replica, said, { user: `buyer ${number}` }));
      for (const call of toolCalls) happened.push(JSON.parse(call.function.arguments).order);
    };
    await Promise.all([n, n + 1].map((at) => until('an answer', () => ask(replicaFor(at++), n).then(() => true))));
    await ask(replicaFor(n), n >> 1).catch(() => {});
    return happened.includes(`${n}`) && `${n}`;
  }

  return {
    'prompt saves': {
      restMs: 200,
      async write(n) {
        const { revision, fingerprint } = await save(`saved-${id}`, n);
        return `${revision} ${fingerprint}`;
      },
      read: () =>
        column(
          reins,
          `SELECT number || ' ' || fingerprint AS entry FROM "PromptRevision" WHERE prompt = $1`,
          `saved-${id}`,
        ),
    },
    'corpus saves': {
      restMs: 200,
      async write(n) {
        const { revision: base } = await ok(admin.get(`/corpora/${id}`));
        await ok(admin.patch(`/corpora/${id}/rows`, { base, add: [{ cells: { input: `row ${n}`, output: 'kept' } }] }));
        return `row ${n}`;
      },
      read: async () => String(await ok(admin.get(`/corpora/${id}/export?format=csv`))).match(/row \d+/g) ?? [],
    },
    signatures: {
      restMs: 200,
      async write(n) {
        await save(`signed-${id}`, n);
        const release = await ok(admin.post('/releases', { prompt: `signed-${id}`, environment: 'production' }));
        await ok(signer.post(`/releases/${release.id}/signatures`, { as: 'engineer', digest: release.digest }));
        // Replicas hold each release in review in memory.
        await admin.post(`/releases/${release.id}/close`).catch(() => {});
        return `${release.id} ${release.digest}`;
      },
      read: () => column(reins, `SELECT "releaseId" || ' ' || digest AS entry FROM "Signature"`),
    },
    messages: {
      restMs: 20,
      async write(n) {
        answered(
          await bot.say(replicaFor(n), `message ${n}`, { user: id, conversation: `${n >> 3}`, stream: n % 2 > 0 }),
        );
        return `message ${n}`;
      },
      read: () =>
        column(
          reins,
          `SELECT body::json #>> '{0,message,content}' AS entry
           FROM "ConversationEvent" JOIN "Conversation" ON id = "conversationId" WHERE "user" = $1`,
          id,
        ),
    },
    claims: {
      restMs: 50,
      write: order,
      read: () => column(reins, `SELECT content::json #>> '{args,order}' AS entry FROM "Action" WHERE prompt = $1`, id),
    },
  };
}

const twice = (entries) => entries.toSorted().filter((entry, at, sorted) => entry === sorted[at - 1]);

function missing(entries, held) {
  const present = new Set(held);
  return entries.filter((entry) => !present.has(entry));
}

/** Keeps saving, signing, talking and ordering, and notes everything that Reins acknowledges. */
export async function openLedger(context, install) {
  const { admin } = install.reins;
  const happened = [];
  const webhook = randomUUID();
  const receiver = await startReceiver(admin, webhook);
  context.defer(receiver.close);
  // Slow, so that kills fall between an action and the note of its outcome.
  receiver.answer(({ data }) => happened.push(data.args.order) && sleep(30, {}));
  await ok(admin.patch('/environments/production', { policy: { sandbox: 'optional' } }));
  const bot = await shipBot(install, await startModel(context, obedient), {
    actions: [
      { name: 'refund', parameters, once_per: 'args.order', webhook },
      { name: 'quote', parameters, once_per: 'args.order' },
    ],
  });

  await saveCorpus(admin, bot.id, [{ input: 'first', output: 'kept' }]);

  const kinds = Object.entries(kindsOf(install, bot, happened)).map(([name, kind]) => ({ name, ...kind, entries: [] }));
  let closed = false;
  async function keepWriting(kind) {
    for (let n = 0; !closed; n++) {
      const entry = await kind.write(n).catch((error) => {
        kind.lastError = error;
      });
      if (entry) kind.entries.push(entry);
      await sleep(kind.restMs);
    }
    kind.hasEnded = true;
  }
  kinds.forEach(keepWriting);

  return {
    /** Waits until one more write of every kind has been acknowledged. */
    progress: () =>
      Promise.all(
        kinds.map((kind) => {
          const before = kind.entries.length;
          return until(`${kind.name} to work (${install.name})`, () => {
            if (kind.entries.length > before) return true;
            throw kind.lastError;
          });
        }),
      ),

    async close() {
      closed = true;
      for (const kind of kinds) await until(`the last of the ${kind.name} (${install.name})`, () => kind.hasEnded);
    },

    async report(report) {
      for (const { name, entries, read } of kinds) {
        // What a replica spooled is on its way.
        await until(name, async () => !missing(entries, await read()).length, { seconds: 20 }).catch(() => {});
        const held = await read();
        const faults = [...missing(entries, held), ...twice(held).map((entry) => `${entry} twice`)];
        report.none(`${install.name}: lost or doubled, of ${entries.length} acknowledged ${name}`, faults);
      }
      report.none(`${install.name}: actions that happened twice, of ${happened.length}`, twice(happened));
      report.equal(`${install.name}: the audit log verifies`, (await ok(admin.get('/audit/verify'))).intact, true);
    },
  };
}
