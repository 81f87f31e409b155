import { z } from 'zod';
import { ROLES } from '@/lib/domain/access/permissions';
import { LOCALES } from '@/lib/domain/wording';
import type { Services } from '@/lib/serving/platform/services';
import { operation } from '../operation';

const Demo = z.object({
  accounts: z.array(z.object({ role: z.enum(ROLES), name: z.string(), email: z.string(), password: z.string() })),
  shops: z.array(
    z.object({
      language: z.enum(LOCALES),
      name: z.string(),
      prompt: z.string(),
      salesPrompt: z.string(),
      examples: z.string(),
    }),
  ),
});
export type Demo = z.infer<typeof Demo>;

const demoState = (): { demo: Demo | null } => ({ demo: null });

/** Only the demo's own entry calls this. No setting, request or stored row can turn an install into a demo. */
export function announceDemo({ instances }: Services, demo: Demo) {
  instances.of(demoState).demo = demo;
}

// A site that points its own name at this machine must not be handed the passwords.
const isLocal = (origin: string) => ['127.0.0.1', 'localhost'].includes(new URL(origin).hostname);

export const getDemo = operation({
  name: 'demo.get',
  summary: 'The accounts and shops of "npm run demo". Null in every other install.',
  route: 'GET /demo',
  permission: 'anyone',
  input: z.object({}),
  output: z.object({ demo: Demo.nullable() }),
  handler: (_, { origin, instances }) => (isLocal(origin) ? instances.of(demoState) : { demo: null }),
});
