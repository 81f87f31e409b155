import { task } from '@/lib/serving/platform/background';
import { findCopies } from './corpus-rows';
import { customerFilters, type DataSubject } from './customer';

const PAGE = 500;

const parsed = (json: string | null) => json && JSON.parse(json);

/** The parts of one JSON document. Of a trace it gives what the customer said and got, and not the prompt. */
export const exportCustomer = task({
  name: 'privacy.export',
  async run({ project, customer }: { project: string; customer: DataSubject }, db) {
    const { own: where, origins: rows, conversations, byUser, testers } = await customerFilters(db, project, customer);
    const turns: string[] = [];
    for (let last: { requestId: string; startedAt: Date } | undefined, more = true; more; ) {
      const page = await db.turn.findMany({
        where,
        orderBy: [{ startedAt: 'asc' }, { requestId: 'asc' }],
        take: PAGE,
        ...(last && { cursor: { requestId_startedAt: last }, skip: 1 }),
      });
      for (const { requestId, startedAt, environment, prompt, conversation, channel, ...turn } of page) {
        const { question, reply, input, facts, toolCalls, messages = [], origins = [] } = parsed(turn.trace);
        const sent = messages.filter((_: unknown, at: number) =>
          ['customer', 'history', 'summary', 'reference'].includes(origins[at]),
        );
        const said = { question, reply, input, facts, toolCalls, messages: sent, grade: parsed(turn.grade) };
        turns.push(
          `${last ? ',' : ''}\n${JSON.stringify({ requestId, startedAt, environment, prompt, conversation, channel, ...said })}`,
        );
        last = { requestId, startedAt };
      }
      more = page.length === PAGE;
    }

    const logs = await db.conversation.findMany({
      where: conversations,
      include: { events: { orderBy: { position: 'asc' } } },
    });
    const actions = await db.action.findMany({ where, include: { attempts: { orderBy: { number: 'asc' } } } });
    const samples = await db.sandboxCase.findMany({ where });
    const { copies } = await findCopies(db, project, await db.rowOrigin.findMany({ where: rows }));
    const replies = await db.storedReply.findMany({ where: byUser });
    const messages = await db.channelMessage.findMany({ where: byUser, orderBy: { position: 'asc' } });
    const rest = {
      feedback: await db.feedback.findMany({ where, omit: { id: true, canary: true }, orderBy: { id: 'asc' } }),
      verdicts: await db.judgement.findMany({
        where: { ...where, met: { not: null } },
        select: { requestId: true, model: true, met: true, reason: true },
      }),
      conversations: logs.map(({ name, environment, summary, events }) => ({
        name,
        environment,
        summary: parsed(summary),
        events: events.map(({ at, kind, body, response, output }) => ({
          ...{ at, kind, body: parsed(body) },
          response: response
            ? { id: parsed(response).id, metadata: parsed(response).metadata, output: parsed(output) }
            : undefined,
        })),
      })),
      storedReplies: replies.map(({ createdAt, body }) => ({ createdAt, body: parsed(body) })),
      heldReplies: (await db.heldReply.findMany({ where })).map(({ createdAt, state, content }) => ({
        createdAt,
        state,
        ...parsed(content),
      })),
      channelMessages: messages.map(({ saidAt, speaker, state, content }) => {
        const { said, rest } = parsed(content);
        return { saidAt, speaker, state, said, unsent: rest };
      }),
      actions: actions.map(({ name, state, createdAt, content, attempts }) => ({
        ...{ name, state, createdAt, ...parsed(content) },
        results: parsed(attempts.at(-1)?.snapshot ?? null),
      })),
      sandboxSamples: samples.map(({ requestId, saidAt, question }) => ({
        requestId,
        saidAt,
        question: parsed(question).text,
      })),
      corpusRows: [
        ...new Map(copies.map(({ corpus, row }) => [JSON.stringify([corpus, row]), { corpus, row }])).values(),
      ],
      testAccounts: await db.release.findMany({
        where: testers,
        select: { number: true, prompt: true, environment: true },
      }),
    };
    const head = JSON.stringify({ ...customer, project, exportedAt: new Date(), ...rest }, null, 2);
    return [`${head.slice(0, -2)},\n  "turns": [`, ...turns, '\n  ]\n}\n'];
  },
});
