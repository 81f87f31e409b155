import type { Ports } from '@/lib/runtime/ports';
import { TurnCaches } from '@/lib/runtime/ports/caches';
import type { Recorder } from '@/lib/runtime/ports/recorder';
import { createActions } from './actions/ports';
import { type BundleCatalog, createBundleCatalog } from './bundles/catalog';
import { createContext } from './context/context';
import { createConversations } from './conversations/store';
import { createModels } from './models/models';
import { createGroups } from './observed/groups';
import { withObservation } from './observed/observe';
import type { Platform } from './platform/services';
import { createPlugins } from './plugins/port';
import { followDefinitions } from './ratios/measure';
import { createRecorder } from './recorder/recorder';
import { followWebhooks, lookupsThrough } from './webhooks/call';

/** With OpenTelemetry's own variables set, each turn is exported too. Without them, this is the same recorder. */
async function withTracing({ db, changes, log, onStop }: Platform, recorder: Recorder): Promise<Recorder> {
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

/** The ports that serve customers. */
export async function createPorts(platform: Platform): Promise<Ports & { bundles: BundleCatalog }> {
  const groups = createGroups(platform);
  const writer = createRecorder(platform, groups, await followDefinitions(platform));
  const recorder = withObservation(groups, await withTracing(platform, writer));

  const [callWebhook, conversations, bundles, models] = await Promise.all([
    followWebhooks(platform),
    createConversations(platform),
    createBundleCatalog(platform),
    createModels(platform),
  ]);
  const plugins = createPlugins(platform, callWebhook);
  const actions = createActions(platform, plugins);
  const webhooks = lookupsThrough(callWebhook);
  const context = await createContext(platform, webhooks);
  const caches = new TurnCaches();
  return { actions, bundles, caches, context, conversations, models, plugins, recorder, webhooks, now: Date.now };
}
