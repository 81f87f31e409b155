import { z } from 'zod';
import type { Webhook } from '@/lib/adapters/database/generated/client';
import { type Endpoint, newSigningSecret } from '@/lib/adapters/webhooks/deliver';
import { Mail, WebhookKind, WebhookTopic } from '@/lib/domain/notifications/topics';
import { parseRequest, worded } from '@/lib/domain/parse';
import { WebhookId } from '@/lib/domain/prompt/sections/actions';
import { LOCALES } from '@/lib/domain/wording';
import { secretBinding } from '@/lib/serving/webhooks/call';
import type { Context } from '../operation';

export const WebhookInput = z.object({
  id: WebhookId,
  kind: WebhookKind.optional().describe('"signed" by default. It cannot change later.'),
  url: z.string().max(2000).optional().describe('For email, smtp://host:587 or smtps://host:465. Left out, it stays.'),
  topics: z.array(WebhookTopic).max(10).optional(),
  secret: z
    .string()
    .max(1000)
    .optional()
    .describe("Your own signing secret (otherwise one is made), a robot's signing secret, or the SMTP password"),
  rotate: z.boolean().optional().describe('Replace the signing secret'),
  locale: z.enum(LOCALES).optional().describe('The language of its messages'),
  mail: Mail.optional(),
});

const address = (protocol: RegExp, normalize: boolean) =>
  z
    .url({ protocol, normalize, hostname: /./, abort: true })
    .refine(
      (url) => !new URL(url).username && !new URL(url).password,
      worded({ en: 'Leave the user name and password out of the address.', zh: '网址中请勿包含用户名和密码。' }),
    );

const SigningSecret = z
  .string()
  .refine(
    (secret) => /^whsec_(?=.{32,88}$)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(secret),
    worded({ en: 'Use whsec_ and 24 to 64 bytes in base64.', zh: '格式应为 whsec_ 加上 24 到 64 字节的 base64。' }),
  );

const NoReplies = z
  .array(WebhookTopic)
  .refine(
    (topics) => !topics.includes('replies'),
    worded({ en: 'Only a signed webhook can receive replies.', zh: '只有签名 Webhook 可以接收已审回复。' }),
  )
  .optional();

const Signed = z.object({ url: address(/^https?$/, true), secret: SigningSecret.optional() });
const Chat = z.object({ url: address(/^https?$/, true), topics: NoReplies });
const Email = z.object({ url: address(/^smtps?$/, false), topics: NoReplies, mail: Mail });

/** The columns that say where a webhook's calls go, checked for its kind and with its credentials sealed. */
export function destinationOf(
  input: z.infer<typeof WebhookInput>,
  before: Webhook | null,
  { project, secrets }: Context,
) {
  const kinds = before ? z.literal(WebhookKind.parse(before.kind)) : WebhookKind;
  const { kind } = parseRequest(z.object({ kind: kinds }), { kind: input.kind ?? before?.kind ?? 'signed' });
  const binding = secretBinding(project, input.id);

  if (kind === 'signed') {
    const { url, secret: own } = parseRequest(Signed, { url: before?.url, ...input });
    if (before && !own && !input.rotate) return { kind, url, secret: before.secret };
    const secret = own ?? newSigningSecret();
    return { kind, url, secret: secrets.seal(secret, binding), madeSecret: own ? undefined : secret };
  }

  // A secret never follows its webhook to a new address. One that no longer opens is entered again.
  const stays = before && (input.url ?? before.url) === before.url && secrets.opens(before.secret, binding);
  const kept: Partial<Endpoint> = stays ? JSON.parse(secrets.open(before.secret, binding)) : {};
  const given = { mail: before?.mail, ...input, url: kept.url ?? input.url };
  const seal = (url: string) =>
    secrets.seal(JSON.stringify({ url, secret: input.secret ?? kept.secret ?? '' }), binding);
  if (kind === 'email') {
    const { url, mail } = parseRequest(Email, given);
    return { kind, url, mail, secret: seal(url) };
  }
  const { url } = parseRequest(Chat, given);
  return { kind, url: new URL(url).origin, secret: seal(url) };
}
