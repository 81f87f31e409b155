import { z } from 'zod';

const Id = z.string().regex(/^[!-~]{1,256}$/);
const Text = z.string().optional();
const Details = z
  .object({ content: Text, title: Text, url: Text, name: Text, address: Text })
  .optional()
  .catch(undefined);

const Entry = z.object({
  msgid: Id,
  send_time: z.number().min(0).max(1e11),
  origin: z.number(),
  msgtype: z.string(),
  open_kfid: Text,
  external_userid: Id.optional().catch(undefined),
  text: Details,
  link: Details,
  location: Details,
  miniprogram: Details,
  event: z
    .object({
      event_type: Text,
      external_userid: Id.optional(),
      fail_msgid: Id.optional(),
      fail_type: z.int().optional(),
    })
    .optional()
    .catch(undefined),
});

const [CUSTOMER, STAFF] = [3, 5];

export type IncomingEntry = { id: string; at: Date; user: string } & (
  | { /** Without text it is a picture, a voice note or the like. */ kind: 'customer'; text?: string }
  | { kind: 'staff' }
  | { kind: 'undelivered'; sent: string; type: number }
);

function wordsOf({ text, link, location, miniprogram }: z.infer<typeof Entry>) {
  const card = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');
  if (link) return card('[链接]', link.title, link.url);
  if (location) return card('[位置]', location.name, location.address);
  if (miniprogram) return card('[小程序]', miniprogram.title);
  return text?.content || undefined;
}

/** What matters to us in one entry of `msg_list`. Only WeChat's own word for it makes a message the customer's. */
export function readEntry(entry: unknown, account: string): IncomingEntry | undefined {
  const { data } = Entry.safeParse(entry);
  const user = data?.external_userid ?? data?.event?.external_userid;
  if (!data || !user || (data.open_kfid || account) !== account) return;
  const { origin, event } = data;
  const common = { id: data.msgid, at: new Date(data.send_time * 1000), user };
  if (event?.event_type === 'msg_send_fail' && event.fail_msgid)
    return { ...common, kind: 'undelivered', sent: event.fail_msgid, type: event.fail_type ?? 0 };
  if (data.msgtype === 'event') return;
  if (origin === CUSTOMER) return { ...common, kind: 'customer', text: wordsOf(data) };
  if (origin === STAFF) return { ...common, kind: 'staff' };
}
