import { hasCode, STALE_MEDIA, WechatError } from '@/lib/adapters/wechat/errors';
import { DAY_MS } from '@/lib/domain/time';
import { outcomeResult, refusalResult } from '@/lib/runtime/actions/tool-results';
import { wechatOf } from './channel';
import { type MessageJob, nextReplyId, noteFailure, saveProgress } from './job';
import type { AnswerStep } from './progress';

/** A day less than WeChat keeps it. */
const MEDIA_MS = 2 * DAY_MS;

type SendFile = Extract<AnswerStep, { do: 'file' }>;

const inDoubt = () =>
  new WechatError(
    {
      en: 'The file may or may not have been sent, so it was not sent again.',
      zh: '无法确认文件是否已经发出，为避免重复，没有再次发送。',
    },
    { passing: false },
  );

/** Frees the claims of files that are known not to have gone, so that the customer can ask again. */
export async function unclaimFiles({ services, channel, message, user }: MessageJob, steps: AnswerStep[]) {
  const { requestId } = message;
  const names = steps.flatMap((step) => (step.do === 'file' && !step.tried ? [step.action] : []));
  if (!requestId || !names.length) return;
  const recently = { gt: new Date(Date.now() - MEDIA_MS) };
  const where = { project: channel.project, createdAt: recently, requestId, user, name: { in: names } };
  const claims = await services.db.action.findMany({ where, select: { id: true } });
  await services.ports.actions.unclaim(claims.map(({ id }) => id));
}

async function mediaOf({ services, channel }: MessageJob, action: string, afresh: boolean) {
  const files = services.db.channelFile;
  const where = { channelId: channel.id, action };
  const recent = { ...where, mediaAt: { gt: new Date(Date.now() - MEDIA_MS) } };
  const known = afresh ? null : await files.findFirst({ where: recent, select: { mediaId: true } });
  if (known) return known.mediaId;
  const file = await files.findFirst({ where });
  if (!file) return null;
  const mediaId = await wechatOf(services, channel).upload(file.name, file.bytes);
  // Not if the file was replaced meanwhile.
  await files.updateMany({ where: { ...where, uploadedAt: file.uploadedAt }, data: { mediaId, mediaAt: new Date() } });
  return mediaId;
}

/** Returns what the model is told. */
export async function sendFile(job: MessageJob, step: SendFile, afresh = false): Promise<string> {
  const { action } = step;
  if (step.tried) throw inDoubt();
  const mediaId = await mediaOf(job, action, afresh);
  if (!mediaId) {
    await unclaimFiles(job, [step]);
    await noteFailure(job, {
      en: `The model asked for the action ${action}, which has no file.`,
      zh: `模型请求了动作 ${action}，但还没有为它上传文件。`,
    });
    return refusalResult('facts', 'It is not available in this channel.');
  }
  const wechat = wechatOf(job.services, job.channel);
  step.tried = true;
  await saveProgress(job);
  try {
    await wechat.sendFile(job.user, nextReplyId(job), mediaId);
  } catch (error) {
    if (!(error instanceof WechatError) || error.details.mayHaveArrived) throw inDoubt();
    step.tried = false;
    if (!afresh && hasCode(error, STALE_MEDIA)) return sendFile(job, step, true);
    throw error;
  }
  job.message.sends.push(new Date());
  return outcomeResult({ state: 'done' });
}
