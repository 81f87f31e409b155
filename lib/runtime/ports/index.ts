import type { ActionPorts } from './actions';
import type { Bundles } from './bundles';
import type { TurnCaches } from './caches';
import type { ContextSources } from './context';
import type { Conversations } from './conversations';
import type { Models } from './models';
import type { Plugins } from './plugins';
import type { Recorder } from './recorder';

/** All that a turn reaches outside itself. */
export type Ports = ActionPorts & {
  bundles: Bundles;
  caches: TurnCaches;
  context: ContextSources;
  models: Models;
  recorder: Recorder;
  now(): number;
};

/** What the stages before the model reach. */
export type RenderPorts = Pick<Ports, 'caches' | 'context' | 'now'> & {
  bundles: Pick<Bundles, 'assign'>;
  conversations: Pick<Conversations, 'open' | 'archive'>;
  models: Pick<Models, 'embed'>;
  plugins: Plugins;
};
