import { isHandledByBot } from '@/lib/adapters/wechat/client';
import type { SourcedMessage } from '@/lib/domain/conversation/message';
import { wechatOf } from './channel';
import { type MessageJob, noteFailure, saveProgress } from './job';
import { type AnswerProgress, type AnswerStep, BLANK_PROGRESS, phrase, progressOf } from './progress';

const MOST_IN_ONE_TURN = 50;
const GO_ON = /^[\s"“]*(继续|繼續|continue)[\s"”。.!！]*$/i;
const UNSEEN =
  'The customer has also sent a picture, a voice note or a file, which you cannot open. If it matters, say so and ask them to put it in words.';

const NEVER_OURS = {
  en: 'WeCom gave a new customer to staff before the bot could answer. If that happens to all of them, set the account to be managed through the API, and turn off its own reception rules.',
  zh: '机器人还没来得及回答，企业微信就把新客户分配给了接待人员。如果每位客户都是如此，请把该客服账号设为“通过 API 管理”，并停用它自带的接待规则。',
};

/** WeChat knows who has the customer, however they got there, so it is asked each time. */
export const isWithBot = async ({ services, channel, user }: MessageJob) =>
  isHandledByBot(await wechatOf(services, channel).stateOf(user));

function firstStep(work: AnswerProgress): AnswerStep {
  const messages = work.said.flatMap((content): SourcedMessage[] => (content ? [{ role: 'user', content }] : []));
  if (!messages.length) return { do: 'text', text: phrase(work, 'onlyText') };
  if (messages.length < work.said.length) messages.unshift({ role: 'system', content: UNSEEN });
  return { do: 'ask', round: 1, messages };
}

/** Messages that wait together get one answer: WeChat allows five after the last of them, not five for each. */
export async function beginAnswer(job: MessageJob) {
  const { services, channel, message, user, work } = job;
  const { db } = services;
  const own = { channelId: channel.id, user };
  const later = { ...own, position: { gt: message.position } };
  const before = await db.channelMessage.findFirst({
    where: { ...own, position: { lt: message.position }, state: { notIn: ['merged', 'noted'] } },
    orderBy: { position: 'desc' },
  });
  const wasAnswered = await db.channelMessage.count({ where: { ...later, speaker: 'staff' } });
  if (wasAnswered || !(await isWithBot(job))) {
    // A chat that begins with staff cannot be taken from them, and a bot that is silent for everybody looks healthy.
    if (!before && !(await db.channelMessage.count({ where: { ...own, speaker: 'staff' } })))
      await noteFailure(job, NEVER_OURS);
    return void Object.assign(work, { steps: [], outcome: 'with_person' });
  }

  const followers = await db.channelMessage.findMany({
    where: { ...later, speaker: 'customer', state: 'waiting' },
    orderBy: { position: 'asc' },
    take: MOST_IN_ONE_TURN - 1,
  });
  const { environment, prompt, staffed, given } = channel;
  const begun: AnswerProgress = {
    said: [work, ...followers.map(progressOf)].flatMap(({ said }) => said),
    steps: [],
    asked: { ...JSON.parse(given), environment, prompt, staffed },
  };
  const rest = before && begun.said.every((text) => GO_ON.test(text ?? '')) && progressOf(before).rest;
  begun.steps.push(rest ? { do: 'say', text: rest } : firstStep(begun));
  await db.$transaction(async (tx) => {
    await saveProgress({ ...job, work: begun }, tx);
    const where = { id: { in: followers.map(({ id }) => id) } };
    await tx.channelMessage.updateMany({ where, data: { state: 'merged', content: BLANK_PROGRESS } });
  });
  Object.assign(work, begun);
}
