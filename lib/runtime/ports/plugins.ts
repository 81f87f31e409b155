import { z } from 'zod';
import { Name } from '@/lib/domain/name';
import type { Wording } from '@/lib/domain/wording';

export const PluginPermission = z.enum(['messages:read', 'facts:read', 'reply:write', 'actions:gate']);
export type PluginPermission = z.infer<typeof PluginPermission>;

export const Hook = z.enum(['beforeModel', 'afterModel', 'beforeAction', 'afterAction']);
export type Hook = z.infer<typeof Hook>;

/** What a plugin declares, as `export const manifest`. It is part of the source, and so of the fingerprint. */
const Manifest = z.strictObject({
  description: z.string().max(500).default(''),
  permissions: z.array(PluginPermission).max(10).default([]),
  webhooks: z.array(Name).max(10).default([]),
  timeout_ms: z.int().min(10).max(2000).default(250),
  memory_mb: z.int().min(16).max(128).default(32),
});

const Names = z.array(z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u)).max(100);

/** A plugin's manifest, and what it exports. */
export const PluginOutline = z.object({ manifest: Manifest, hooks: z.array(Hook), actions: Names, commands: Names });
export type PluginOutline = z.infer<typeof PluginOutline>;

export type PluginCall = {
  project: string;
  fingerprint: string;
  /** Such as `['beforeModel']` or `['commands', 'help']`. */
  path: string[];
  argument: object;
  /** Set for an action: the id under which its webhook calls are sent. Any other call is a lookup. */
  runId?: string;
};

/** `called` says whether it reached a webhook before it failed. */
export type PluginResult = { value: unknown } | { error: Wording; called: boolean };

export interface Plugins {
  outline(project: string, fingerprint: string): Promise<PluginOutline>;
  call(call: PluginCall): Promise<PluginResult>;
}
