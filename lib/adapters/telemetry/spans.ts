import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { convertLegacyHttpOptions } from '@opentelemetry/otlp-exporter-base/node-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, RandomIdGenerator } from '@opentelemetry/sdk-trace-base';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { withProxy } from '../proxy';

const CONVENTIONAL_NAMES = new Map([
  ['azure', 'azure.ai.openai'],
  ['gemini', 'gcp.gemini'],
]);

function createExporter() {
  // The agent that the exporter would make by itself, with the certificates that its variables name.
  const { agentFactory } = convertLegacyHttpOptions({}, 'TRACES', 'v1/traces', {});
  return new OTLPTraceExporter({ httpAgentOptions: async (protocol) => withProxy(await agentFactory(protocol)) });
}

/** Exports a span for each turn, with one inside it for each call of a model. None holds a message or a user. */
export function createSpans(kindOf: (project: string, provider: string) => string | undefined) {
  // The turns of a tool loop have no parent span, and share a trace all the same.
  let traceId: string | undefined;
  const { generateTraceId, generateSpanId } = new RandomIdGenerator();
  const provider = new BasicTracerProvider({
    idGenerator: { generateTraceId: () => traceId ?? generateTraceId(), generateSpanId },
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'reins' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(createExporter())],
  });
  const tracer = provider.getTracer('reins');

  function record(turn: FinishedTurn) {
    const { project, prompt, startedAt, usage, error, parent } = turn;
    const endedAt = startedAt + turn.latencyMs;
    const shared = { 'gen_ai.prompt.name': prompt || undefined, 'gen_ai.conversation.id': turn.conversation };
    const caller = parent ? trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }) : ROOT_CONTEXT;
    const described = {
      kind: SpanKind.SERVER,
      startTime: new Date(startedAt),
      attributes: {
        ...shared,
        'reins.request_id': turn.requestId,
        'reins.project': project,
        'reins.environment': turn.environment,
        ...(turn.bundle && { 'reins.bundle': turn.bundle, 'reins.arm': turn.arm }),
        'error.type': error,
      },
    };
    traceId = turn.traceId;
    const span = tracer.startSpan(`turn ${turn.bundle ? prompt : 'passed through'}`, described, caller);
    if (!span.isRecording()) return;
    for (const { guard, outcome, reason } of turn.trace.verdicts)
      if (outcome !== 'pass') span.addEvent('reins.guard', { guard, outcome, reason }, new Date(endedAt));

    // A call's length is recorded but not its start, so the calls are laid end to end up to the turn's end.
    const attempts = turn.trace.attempts.filter(({ skipped }) => !skipped);
    let at = Math.max(startedAt, endedAt - attempts.reduce((sum, { ms }) => sum + ms, 0));
    const answered = attempts.findLast((attempt) => !attempt.error);
    for (const attempt of attempts) {
      const [id = '', ...rest] = attempt.model.split('/');
      const [kind, model] = [kindOf(project, id) ?? id, rest.join('/')];
      const attributes = {
        ...shared,
        'gen_ai.operation.name': 'chat',
        'gen_ai.provider.name': CONVENTIONAL_NAMES.get(kind) ?? kind,
        'gen_ai.request.model': model,
        'error.type': attempt.error && '_OTHER',
        ...(attempt === answered && {
          'gen_ai.response.model': model,
          'gen_ai.usage.input_tokens': usage?.input,
          'gen_ai.usage.output_tokens': usage?.output,
          'gen_ai.usage.cache_read.input_tokens': usage?.cached,
          'gen_ai.response.time_to_first_chunk':
            turn.firstTokenMs && Math.max(0, startedAt + turn.firstTokenMs - at) / 1000,
        }),
      };
      const options = { kind: SpanKind.CLIENT, startTime: new Date(at), attributes };
      const call = tracer.startSpan(`chat ${model}`, options, trace.setSpan(ROOT_CONTEXT, span));
      if (attempt.error) call.setStatus({ code: SpanStatusCode.ERROR });
      at += attempt.ms;
      call.end(new Date(at));
    }
    if (error) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(endedAt));
  }

  return { record, stop: () => provider.shutdown() };
}
