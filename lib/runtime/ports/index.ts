import type { Models } from './models';
import type { Recorder } from './recorder';

export type Ports = { models: Models; recorder: Recorder; now(): number };
