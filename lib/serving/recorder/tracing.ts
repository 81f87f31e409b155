import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Platform } from '../platform/services';

/** With OpenTelemetry's own variables set, each turn is exported too. Without them, this is the same recorder. */
export async function withTracing({ db, changes, log, onStop }: Platform, recorder: Recorder): Promise<Recorder> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, OTEL_SDK_DISABLED } = process.env;
  if (!(OTEL_EXPORTER_OTLP_ENDPOINT || OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) || OTEL_SDK_DISABLED === 'true')
    return recorder;

  let kinds = new Map<string, string>();
  await changes.follow(async () => {
    kinds = new Map((await db.provider.findMany()).map(({ project, id, kind }) => [`${project}\0${id}`, kind]));
  });
  const { createSpans } = await import('@/lib/adapters/telemetry/spans');
  const spans = createSpans((project, id) => kinds.get(`${project}\0${id}`));
  onStop(() => spans.stop().catch((error) => log.warn({ err: error }, 'The last spans were not exported')));
  return {
    ...recorder,
    record(turn) {
      recorder.record(turn);
      spans.record(turn);
    },
  };
}
