import type { ActionPorts } from './actions';
import type { Bundles } from './bundles';
import type { ContextSources } from './context';
import type { Models } from './models';
import type { Recorder } from './recorder';

export type Ports = ActionPorts & {
  bundles: Bundles;
  context: ContextSources;
  models: Models;
  recorder: Recorder;
  now(): number;
};
