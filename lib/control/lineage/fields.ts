import { z } from 'zod';
import { requireEnvironment } from '../access/authorize';
import type { Context } from '../operation';
import { ReleaseSummary } from '../releases/view-schema';

export const InEnvironment = z.object({
  environment: z.string().optional().describe("By default production, or a key's own"),
});

export const environmentOf = async (context: Context, asked?: string) =>
  (await requireEnvironment(context, asked ?? context.actor.key?.environment ?? 'production')).id;

export const ReleaseMark = ReleaseSummary.pick({
  id: true,
  number: true,
  prompt: true,
  environment: true,
  state: true,
  percent: true,
  bundle: true,
});
