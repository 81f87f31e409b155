import type { Database } from '@/lib/adapters/database/client';
import type { HeldReply } from '@/lib/adapters/database/generated/client';
import type { Services } from '@/lib/serving/platform/services';
import { conversationOf } from './channel';
import { type AnswerProgress, messageId } from './progress';
import { wakeChannels } from './worker';

/** Makes the function that tells which channel, if any, a held reply belongs to. */
export async function channelsOfReplies(db: Database, project: string) {
  const channels = await db.channel.findMany({ where: { project }, select: { id: true, environment: true } });
  return ({ conversation, environment, user }: HeldReply) =>
    channels.find((channel) => user && conversationOf(channel) === conversation && channel.environment === environment);
}

export async function sendApprovedReply(services: Services, reply: HeldReply, text: string) {
  const { project, user, requestId } = reply;
  const channel = (await channelsOfReplies(services.db, project))(reply);
  if (!channel) return false;
  const content = JSON.stringify({ said: [], steps: [{ do: 'say', text }] } satisfies AnswerProgress);
  const row = { id: messageId(channel.id, reply.id), channelId: channel.id, project, user, requestId, content };
  await services.db.channelMessage.createMany({
    data: { ...row, speaker: 'reins', state: 'waiting', saidAt: new Date() },
    skipDuplicates: true,
  });
  wakeChannels(services);
  return true;
}
