import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';

export const InEnvironment = z.object({
  environment: z.string().optional().describe("By default production, or a key's own"),
});

export const chosenEnvironment = async (context: Context, asked?: string) =>
  (await requireEnvironment(context, asked ?? context.actor.key?.environment ?? 'production')).id;
