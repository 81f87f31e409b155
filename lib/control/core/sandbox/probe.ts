import pLimit from 'p-limit';
import { announceChange } from '@/lib/adapters/database/changes';
import { simulateRender } from '@/lib/control/core/playground/simulate';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import { isLanguageModel } from '@/lib/domain/sandbox/grade';
import { sampleInput } from '@/lib/domain/sandbox/sample-input';
import type { Wording } from '@/lib/domain/wording';
import { jsonWanted } from '@/lib/runtime/guards/contract';
import { applyRow } from '@/lib/runtime/model/table';
import { sideSettings } from '@/lib/runtime/model/turn-models';
import type { ModelReply, ModelRequest } from '@/lib/runtime/ports/models';
import { withActionTools } from '@/lib/runtime/stages/gate-actions';
import { TEST_MESSAGES } from '@/lib/serving/models/connections';
import type { Platform, Services } from '@/lib/serving/platform/services';
import { embeddingNotes } from './embeddings';

const AT_ONCE = 4;
/** No retry mends these. */
const LASTING =
  /^(model_(rejected|not_found|not_configured|unauthorized|forbidden|no_credit)|context_length_exceeded)$/;

type Shape = Pick<ModelRequest, 'messages' | 'parameters' | 'json'> & { action?: Prompt['actions'][number] };
type Probe = Shape & { settings: ModelSettings };
type Ask = (changes: Partial<ModelRequest>) => Promise<ModelReply | undefined>;

/** `faults` would reach customers. `notes` say what Reins does about the rest. */
type ProbeResult = { faults: Wording[]; notes: Wording[] };

/** Each model that the settings can reach, alone, with the settings that it would be sent. */
const eachModelAlone = (base: ModelSettings): ModelSettings[] =>
  [base, ...(base.table ?? []).map((row) => applyRow(base, row))].flatMap((settings) =>
    [settings.use, ...settings.fallback].map((use) => ({
      ...settings,
      use,
      fallback: [],
      table: undefined,
      retries: 0,
    })),
  );

const sideModels = ({ safety_constraints, output_contract, intent_model, memory }: Prompt) =>
  [safety_constraints?.classifier?.model, output_contract?.judge?.model, intent_model, memory?.summary_model].filter(
    (model) => model !== undefined,
  );

async function shapeOf(services: Services, project: string, bundle: Bundle, prompt: Prompt): Promise<Shape> {
  const [action] = prompt.actions;
  const request: ChatMessage[] = action
    ? [{ role: 'user', content: `This is a test. Call the tool ${action.name} now, with any arguments.` }]
    : TEST_MESSAGES;
  const rendered = await simulateRender(services, {
    project,
    bundle: { ...bundle, prompt: { ...prompt, routing_rules: [] } },
    messages: request,
    input: sampleInput(prompt.input_schema?.json),
  }).catch((error) => {
    if (!(error instanceof Problem)) throw error;
  });
  const messages = rendered?.messages.length ? rendered.messages : request;
  return { messages, parameters: withActionTools(prompt, {}), json: jsonWanted(prompt), action };
}

function madeUpCall({ name, parameters }: NonNullable<Shape['action']>): ChatToolCall {
  const given = sampleInput(parameters?.json);
  return { id: 'call_sandbox_probe', type: 'function', function: { name, arguments: JSON.stringify(given) } };
}

/** A tool's result, and then the customer's next turn: where most of the rules that differ apply. */
async function converse(ask: Ask, { messages }: Probe, calls: ChatToolCall[], reasoning?: string) {
  const acted: ChatMessage[] = [
    ...messages,
    { role: 'assistant', content: null, tool_calls: calls, reasoning_content: reasoning || undefined },
    ...calls.map(({ id }): ChatMessage => ({ role: 'tool', tool_call_id: id, content: '{"status": "done"}' })),
  ];
  await ask({ messages: acted });
  await ask({ messages: [...acted, { role: 'assistant', content: 'It is done.' }, ...TEST_MESSAGES] });
}

/** Stored, because a stream cannot take back what it has sent: every replica must know before its first turn. */
async function noteStartsInReasoning({ db }: Platform, project: string, model: string) {
  const where = { project_model: { project, model } };
  if ((await db.modelSetting.findUnique({ where }))?.startsInReasoning) return;
  await db.$transaction(async (tx) => {
    const seen = { startsInReasoning: true };
    await tx.modelSetting.upsert({ where, create: { project, model, ...seen }, update: seen });
    await announceChange(tx);
  });
}

async function probe(services: Services, project: string, bundle: Bundle, shape: Probe): Promise<ProbeResult> {
  const { settings, action, ...request } = shape;
  const model = settings.use;
  const replies: ModelReply[] = [];
  const faults: Wording[] = [];
  const ask: Ask = (changes) =>
    services.ports.models
      .call({ ...request, project, bundle: bundle.fingerprint, settings, simulated: true, ...changes })
      .then(
        (reply) => replies[replies.push(reply) - 1],
        (error) => {
          if (!(error instanceof Problem)) throw error;
          if (LASTING.test(error.code)) faults.push(error.details.cause);
          return undefined;
        },
      );

  const first = await ask({});
  if (action && !faults.length)
    await converse(ask, shape, first?.toolCalls.length ? first.toolCalls : [madeUpCall(action)], first?.reasoning);
  // A reply that the prompt's limit cut short may have been all reasoning.
  if (first?.finishReason === 'length' && !first.reasoning && settings.max_tokens)
    await ask({ messages: TEST_MESSAGES, parameters: {}, settings: { ...settings, max_tokens: 1000 } });

  const notes: Wording[] = [];
  const adapted = [...new Set(replies.flatMap((reply) => reply.adapted ?? []))];
  if (adapted.length)
    notes.push({
      en: `${model} does not take these settings as written, so Reins leaves them out or sends the nearest that it takes: ${adapted.join(', ')}.`,
      zh: `${model} 不接受以下设置，Reins 会略去它们，或换成它能接受的最接近的值：${adapted.join('、')}。`,
    });
  if (action && first && !first.toolCalls.length && isLanguageModel(model))
    notes.push({
      en: `${model} did not call ${action.name} when it was told to. If it never does, check that it and its server can call tools.`,
      zh: `${model} 在被要求时没有调用动作 ${action.name}。如果它从不调用，请检查该模型及其服务是否支持工具调用。`,
    });
  if (replies.some((reply) => reply.startedInReasoning)) {
    await noteStartsInReasoning(services, project, model);
    notes.push({
      en: `${model} writes its reasoning into its reply. Reins takes it out, and holds a stream until the reasoning ends.`,
      zh: `${model} 会把思考过程写进回复。Reins 会将其去除，流式回复要等思考结束后才开始。`,
    });
  }
  return { faults, notes };
}

const distinct = <Item>(all: Item[], key: (item: Item) => string) => [
  ...new Map(all.map((one) => [key(one), one])).values(),
];

/**
 * Sends each prompt's real shape to every model that it can reach. Cases seldom reach a fallback, a row of the model
 * table or a turn after an action, so customers would otherwise be the first to.
 */
export async function probeModels(services: Services, project: string, bundle: Bundle): Promise<ProbeResult> {
  const probes: Probe[] = [];
  for (const prompt of bundle.prompts.values()) {
    const shape = await shapeOf(services, project, bundle, prompt);
    probes.push(...eachModelAlone(prompt.model).map((settings) => ({ ...shape, settings })));
    for (const model of sideModels(prompt))
      probes.push({
        messages: TEST_MESSAGES,
        parameters: {},
        settings: { ...sideSettings(prompt, model), retries: 0 },
      });
  }
  const inTurn = pLimit(AT_ONCE);
  const results = await Promise.all(
    distinct(probes, ({ action: _, ...sent }) => JSON.stringify(sent)).map((each) =>
      inTurn(probe, services, project, bundle, each),
    ),
  );
  const faults = results.flatMap((result) => result.faults);
  const notes = [...results.flatMap((result) => result.notes), ...(await embeddingNotes(services, project, bundle))];
  return { faults: distinct(faults, ({ en }) => en), notes: distinct(notes, ({ en }) => en) };
}
