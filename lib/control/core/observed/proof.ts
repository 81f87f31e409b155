import { z } from 'zod';
import { requirePermission } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { draftBundle, loadSavedPrompt } from '@/lib/control/core/bundles/build';
import { simulateRender } from '@/lib/control/core/playground/simulate';
import type { ChatMessage } from '@/lib/domain/conversation/message';
import { systemMessagesOf } from '@/lib/domain/observed/pattern';
import { partsOf } from '@/lib/domain/observed/prompt-file';
import { valuesIn, variablesIn } from '@/lib/domain/observed/template';
import { Problem } from '@/lib/domain/problem';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';
import { findGroup, noWordsLeft } from './draft';
import { type GroupName, readSamples } from './samples';

const TURNS_COMPARED = 20;

/** Real turns, each with the values that the changed app would send. The revision that adoption saved finds them. */
export const readCallsToProve = task({
  name: 'observed.calls',
  async run({ fingerprint, ...group }: GroupName & { fingerprint: string }, db) {
    const parts = partsOf((await loadPrompt(db, group.project, fingerprint)).messages);
    const samples = await readSamples(db, group, TURNS_COMPARED);
    return {
      variables: variablesIn(parts),
      calls: samples.map((call) => ({ ...call, input: valuesIn(parts, call.text) })),
    };
  },
});

/** All of a message that a model reads. A text and a list of that one text are the same to it. */
function written({ role, name, content, tool_calls: calls, tool_call_id: answers }: ChatMessage): string {
  const parts =
    typeof content === 'string'
      ? [content]
      : (content ?? []).flatMap(({ type, text, ...rest }) =>
          text === undefined
            ? JSON.stringify({ type, ...rest })
            : Object.keys(rest).length
              ? [text, JSON.stringify(rest)]
              : text,
        );
  const made = (calls ?? []).map(({ id, function: call }) => `${id}: ${call.name}(${call.arguments})`);
  return [`[${[role, name, answers].filter(Boolean).join(' ')}]`, ...parts.filter(Boolean), ...made].join('\n');
}

const transcriptOf = (messages: ChatMessage[]) => messages.map(written).join('\n\n');

const notAdopted = () =>
  new Problem(409, 'not_adopted', {
    cause: {
      en: 'This prompt has not been adopted, so there is nothing to compare.',
      zh: '这条提示词还没有被接管，无从比较。',
    },
  });

export const proveAdoption = operation({
  name: 'observed.proof',
  summary:
    'Whether the adopted prompt, as it is saved now, sends the model what real turns sent. No reply is asked for.',
  route: 'GET /observed-prompts/{id}/proof',
  permission: 'conversation:read',
  input: z.object({ id: z.string(), environment: z.string().optional() }),
  output: z.object({
    prompt: z.string(),
    environment: z.string().describe('That of the latest turn'),
    api: z.enum(['chat', 'responses', 'messages']).describe('The protocol that the app speaks'),
    model: z.string().describe("The app's name for its model"),
    variables: z.array(z.string()),
    keeps: z.array(z.string()).describe('The fields that the prompt does not hold, and the app goes on sending'),
    turns: z.array(
      z.object({
        requestId: z.string(),
        startedAt: Moment,
        question: z.string(),
        input: z.record(z.string(), z.string()),
        same: z.boolean(),
        before: z.string().optional().describe('Where they differ: the model and the messages, as text'),
        after: z.string().optional(),
      }),
    ),
  }),
  async handler({ id, environment: named }, context) {
    const { db, project, locale } = context;
    requirePermission(context.actor, 'playground:run');
    const { adoptedAs: prompt, adoptedRevision: number, environment } = await findGroup(context, id, named);
    const adopted = prompt && number && (await db.promptRevision.findFirst({ where: { project, prompt, number } }));
    if (!adopted) throw notAdopted();
    const bundle = await draftBundle(context, project, await loadSavedPrompt(db, project, prompt));
    const { fingerprint } = adopted;
    const { variables, calls } = await context.offload(readCallsToProve, { project, id, environment, fingerprint });
    const [latest] = calls;
    if (!latest) throw noWordsLeft();

    const turns = [];
    for (const call of calls) {
      const replaced = systemMessagesOf(call.messages);
      const messages = call.messages.filter((message) => !replaced.includes(message));
      const before = `${call.model}\n\n${transcriptOf(call.messages)}`;
      const after = await simulateRender(context, {
        project,
        bundle,
        messages,
        environment: call.environment,
        input: call.input,
      }).then(
        (sent) => sent.reply ?? `${sent.settings.use}\n\n${transcriptOf(sent.messages)}`,
        (error) => {
          if (error instanceof Problem) return error.details.cause[locale];
          throw error;
        },
      );
      const same = before === after;
      turns.push({
        ...call,
        question: call.question.slice(0, 200).toWellFormed(),
        same,
        ...(!same && { before, after }),
      });
    }
    const { parameters, ...held } = bundle.prompt.model;
    const sent = new Set(calls.flatMap(({ app }) => [...app.others, ...Object.keys(app.settings)]));
    const keeps = [...sent].filter((name) => !Object.hasOwn({ ...parameters, ...held }, name));
    return {
      prompt,
      environment: latest.environment,
      api: latest.app.api,
      model: splitModelName(latest.model).model,
      variables,
      keeps,
      turns,
    };
  },
});
