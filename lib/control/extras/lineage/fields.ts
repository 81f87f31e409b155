import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import { ReleaseSummary } from '@/lib/control/core/releases/view-schema';

export const InEnvironment = z.object({
  environment: z.string().optional().describe("By default production, or a key's own"),
});

export const chosenEnvironment = async (context: Context, asked?: string) =>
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
