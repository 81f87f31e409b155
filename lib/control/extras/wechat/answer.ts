import { hasCode, TOO_LATE, WechatError, WRONG_STATE } from '@/lib/adapters/wechat/errors';
import { splitReply } from '@/lib/adapters/wechat/split';
import { HOUR_MS } from '@/lib/domain/time';
import { outcomeResult } from '@/lib/runtime/actions/tool-results';
import { recordFeedback } from '@/lib/serving/recorder/feedback';
import { askBot, TurnFailed } from './ask';
import { beginAnswer, isWithBot } from './begin';
import { conversationOf, explainFailure, reportError, wechatOf } from './channel';
import { allowanceOf, LeaseLost, leasedRow, type MessageJob, nextReplyId, noteFailure, saveProgress } from './job';
import { type AnswerStep, fallbackStep, phrase } from './progress';
import { sendFile, unclaimFiles } from './send-file';

const WINDOW_MS = 48 * HOUR_MS;
const LONGEST_RETRY_MS = 60_000;
/** For a fault of our own. While WeChat cannot be reached nothing else could be sent either, so that is waited out. */
const MOST_TRIES = 4;
/** A minute or so. */
const TRIES_BEFORE_ALERT = 6;

const TURN_FAILED = {
  en: 'The prompt could not answer a message. The list of messages has the cause.',
  zh: '提示词未能回答一条消息，原因见消息列表。',
};

type StepTo<Do> = Extract<AnswerStep, { do: Do }>;

async function say(job: MessageJob, { text, spare = 0 }: StepTo<'say'>): Promise<AnswerStep[]> {
  const { work } = job;
  // Words must not overtake those that are already held back.
  const whole = [work.rest, text].filter(Boolean).join('\n\n');
  const room = Math.max(1, (await allowanceOf(job)) - spare);
  const { parts, rest } = splitReply(whole, room, phrase({ ...work, rest: whole }, 'more'));
  work.rest = rest || undefined;
  return parts.map((part) => ({ do: 'text', text: part }));
}

/** The history says why the bot fell silent, and the turn counts as an escalation. Both are safe to repeat. */
async function recordHandOver({ services, channel, message: { requestId }, user, work }: MessageJob, call?: string) {
  if (!requestId) return;
  const { conversations } = services.ports;
  const place = { project: channel.project, environment: work.asked?.environment ?? channel.environment };
  await recordFeedback(services, place, { requestId, escalated: true });
  if (!call) return;
  await conversations.commit({
    conversation: await conversations.open({ ...place, user, conversation: conversationOf(channel) }),
    requestId,
    messages: [{ role: 'tool', tool_call_id: call, content: outcomeResult({ state: 'done' }) }],
  });
}

async function queue(job: MessageJob, { notice, call }: StepTo<'queue'>): Promise<AnswerStep[]> {
  const { services, channel, user, work } = job;
  const code = (await isWithBot(job)) && (await wechatOf(services, channel).move(user, 'queued'));
  work.outcome = 'handed_over';
  await recordHandOver(job, call).catch((err) => services.log.warn({ err }, 'Could not count a hand-over'));
  return code ? [{ do: 'notice', code, notice }] : [];
}

/** Does one step, and gives those that take its place. */
async function perform(job: MessageJob, step: Exclude<AnswerStep, StepTo<'begin'>>): Promise<AnswerStep[]> {
  const { services, channel, message, user, work } = job;
  switch (step.do) {
    case 'ask':
      return askBot(job, step);
    case 'say':
      return say(job, step);
    case 'queue':
      return queue(job, step);
    case 'text':
      await wechatOf(services, channel).sendText(user, nextReplyId(job), step.text);
      message.sends.push(new Date());
      return [];
    case 'notice':
      await wechatOf(services, channel).sendEventMessage(step.code, `${message.id}-notice`, phrase(work, step.notice));
      return [];
    case 'file': {
      const content = await sendFile(job, step);
      work.steps.find((later) => later.do === 'ask')?.messages.push({ role: 'tool', tool_call_id: step.call, content });
      return [];
    }
  }
}

async function retryLater(job: MessageJob, error: unknown) {
  const { services, channel, message } = job;
  const wait = Math.min(LONGEST_RETRY_MS, 1000 * 2 ** message.tries++);
  await saveProgress(job);
  await reportError(services, channel, explainFailure(services, error), message.tries > TRIES_BEFORE_ALERT);
  const data = { holder: null, leaseUntil: null, dueAt: new Date(Date.now() + wait) };
  await services.db.channelMessage.updateMany({ where: leasedRow(job), data });
}

/** Replaces the steps that remain: first by a hand-over, failing that by an apology, and then by nothing. */
async function giveUp(job: MessageJob, error: unknown) {
  const { services, channel, message, work } = job;
  const [failed] = work.steps;
  await unclaimFiles(job, work.steps);
  // WeChat also gives these codes for an account that may not send at all.
  if (hasCode(error, ...WRONG_STATE) && !(await isWithBot(job).catch(() => false)))
    return void Object.assign(work, { steps: [], outcome: work.outcome ?? 'with_person' });

  // A provider's error may quote the customer.
  const summary = error instanceof TurnFailed ? TURN_FAILED : undefined;
  await noteFailure(job, explainFailure(services, error), summary);
  // A send in doubt may have used its id and its share of the allowance.
  if (failed?.do === 'file' && failed.tried) message.sends.push(new Date());
  const isOver = failed?.do === 'notice' || (work.rescuing && failed?.do !== 'queue');
  work.steps = isOver ? [] : [fallbackStep(work, channel.staffed && failed?.do !== 'queue')];
  work.rescuing = true;
  work.outcome ??= 'unanswered';
}

const isWorthRetrying = ({ message }: MessageJob, error: unknown) =>
  error instanceof WechatError ? error.details.passing : !(error instanceof TurnFailed) && message.tries < MOST_TRIES;

/** Works through a message's steps until none is left, or one has to wait. */
export async function answerMessage(job: MessageJob) {
  const { message, work } = job;
  if (Date.now() - +message.saidAt > WINDOW_MS) {
    await unclaimFiles(job, work.steps);
    await noteFailure(job, TOO_LATE);
    return saveProgress({ ...job, work: { ...work, steps: [], outcome: 'unanswered' } });
  }
  for (let [step] = work.steps; step; [step] = work.steps) {
    try {
      if (step.do === 'begin') await beginAnswer(job);
      else work.steps.splice(0, 1, ...(await perform(job, step)));
    } catch (error) {
      if (error instanceof LeaseLost) throw error;
      if (isWorthRetrying(job, error)) return retryLater(job, error);
      await giveUp(job, error);
    }
    message.tries = 0;
    await saveProgress(job);
  }
}
