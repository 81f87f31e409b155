import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { type Context, operation } from '@/lib/control/base/operation';
import { draftBundle } from '@/lib/control/core/bundles/build';
import { LARGE_SOURCE } from '@/lib/control/core/prompts/save';
import { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import type { Trace } from '@/lib/domain/conversation/turn';
import { Edits } from '@/lib/domain/corpus/edits';
import { compileDocument } from '@/lib/domain/prompt/compile';
import { HOUR_MS } from '@/lib/domain/time';
import { type SimulatedRuns, simulatedPorts } from '@/lib/runtime/actions/simulated';
import { parametersOf } from '@/lib/runtime/model/call';
import { loadBundle } from '@/lib/serving/bundles/load';
import { compileDraft } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';
import { rowsOfRetriever } from '@/lib/serving/retrieval/retrievers';
import { type SimulatedTurn, type Simulation, simulateRender, simulateTurn, withHistoryOf } from './simulate';

const Values = z.record(z.string(), z.unknown());

const CorpusDrafts = z
  .record(z.string(), z.object({ base: z.int32().min(1), edits: Edits }))
  .describe('Unsaved edits to its corpora, by id, each on top of a revision');

const SimulationInput = z.object({
  of: z
    .union([z.object({ source: z.string(), corpora: CorpusDrafts.optional() }), z.object({ bundle: z.string() })])
    .describe('The text of a prompt file, saved or not, or the fingerprint of a bundle'),
  messages: z.array(ChatMessage).min(1).max(1000).describe('The whole conversation so far'),
  input: Values.optional(),
  facts: Values.optional(),
  environment: z.string().optional().describe('Whose business context to use'),
  channel: z.string().max(100).optional(),
  emoji: z.boolean().optional().describe('Whether this conversation is among those that may use emoji'),
  conversation: z
    .string()
    .max(100)
    .default('playground')
    .describe('Turns with one id share their once_per claims and limits'),
});

export const readLargePrompt = task({
  name: 'prompts.read',
  run: async ({ project, source }: { project: string; source: string }, db) =>
    (await compileDraft(db, project, source)).document,
});

export async function resolveBundle(of: z.infer<typeof SimulationInput>['of'], context: Context) {
  if ('bundle' in of) return loadBundle(context, context.project, of.bundle);
  const [{ db, project, offload }, { source }] = [context, of];
  const draft =
    source.length > LARGE_SOURCE
      ? compileDocument(await offload(readLargePrompt, { project, source }))
      : await compileDraft(db, project, source);
  return draftBundle(context, project, draft, of.corpora);
}

async function simulationOf({ of, ...fields }: z.infer<typeof SimulationInput>, context: Context): Promise<Simulation> {
  const { project, locale } = context;
  const environment = await environmentFilter(context, fields.environment);
  // Never a real customer's id, whose context would then show to anybody who may use the playground.
  return { ...fields, environment, project, locale, user: 'playground', bundle: await resolveBundle(of, context) };
}

/** The dry runs of each conversation, and of each bundle. Losing them only lets an action be simulated again. */
const dryRunCache = () =>
  new LRUCache<string, SimulatedRuns>({
    max: 2000,
    ttl: HOUR_MS,
    updateAgeOnGet: true,
    memoMethod: () => new Map(),
  });

export const SimulatedTurnView = z.object({
  text: z.string(),
  toolCalls: z.array(ChatToolCall),
  problem: z.object({ code: z.string(), cause: z.string(), fix: z.string().optional() }).optional(),
  model: z.string().optional(),
  latencyMs: z.number(),
  trace: z.custom<Trace>().meta({ type: 'object' }),
});

export function viewSimulatedTurn({ reply, problem, turn }: SimulatedTurn, context: Context) {
  return {
    ...turn,
    text: reply?.text ?? '',
    toolCalls: reply?.toolCalls ?? [],
    problem: problem && {
      code: problem.code,
      cause: problem.details.cause[context.locale],
      fix: problem.details.fix?.[context.locale],
    },
  };
}

const UsedRow = z.object({ corpus: z.string(), _id: z.string(), input: z.string(), output: z.string() });

function rowsUsed({ bundle }: Simulation, { retrieved }: Trace) {
  return retrieved.flatMap(({ corpus, row: id }) => {
    const retriever = bundle.retrievers.get(corpus);
    const row = retriever && rowsOfRetriever(retriever).find(({ _id }) => _id === id);
    return row ? { ...row, corpus } : [];
  });
}

export const runPlaygroundTurn = operation({
  name: 'playground.turn',
  summary: 'Run one turn as production would. Nothing is recorded, and actions are dry runs.',
  route: 'POST /playground/turns',
  permission: 'playground:run',
  input: SimulationInput,
  output: SimulatedTurnView.extend({
    rows: z.array(UsedRow).describe('The examples and knowledge that the model was shown'),
  }),
  async handler(input, context) {
    const simulation = await simulationOf(input, context);
    const runsOf = (...key: unknown[]) =>
      context.instances.of(dryRunCache).memo(JSON.stringify([context.project, context.actor.userId, key]));
    const actionPorts = simulatedPorts(context.ports, {
      own: runsOf(input.conversation, 'bundle' in input.of && input.of.bundle),
      all: runsOf(simulation.bundle.fingerprint),
    });
    const simulated = await simulateTurn(context, {
      ...simulation,
      actionPorts: withHistoryOf(simulation, actionPorts),
    });
    return { ...viewSimulatedTurn(simulated, context), rows: rowsUsed(simulation, simulated.turn.trace) };
  },
});

export const renderPlaygroundTurn = operation({
  name: 'playground.render',
  summary: 'Exactly what the model would be sent: messages, tools and settings',
  route: 'POST /playground/renders',
  permission: 'playground:run',
  input: SimulationInput,
  output: z.object({
    messages: z.custom<Trace['messages']>().meta({ type: 'array' }),
    pieces: z
      .custom<Pick<Trace, 'messages' | 'origins'>>()
      .meta({ type: 'object', description: 'The same as a trace lists it, with an origin for each piece' }),
    model: z.string(),
    parameters: Values.describe('Tools and settings'),
    reply: z.string().optional().describe('What a guard would answer, in which case no model is called'),
  }),
  async handler(input, context) {
    const { settings, parameters, ...sent } = await simulateRender(context, await simulationOf(input, context));
    return { ...sent, model: settings.use, parameters: parametersOf(parameters, settings) };
  },
});
