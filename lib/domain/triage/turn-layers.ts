import { type Count, levelOf, type Question, readingOf, type TriageEvidence } from './evidence';
import { findingOf, type TriageFinding } from './finding';

/** Above this many redraws a second, a reply stutters. */
export const SMOOTH_REDRAWS = 1000 / 120;
const ABOUT_MEANING = ['drift', 'unsupported', 'quality'];
/** Errors that a guard raised, and not the model. */
const GUARD_ERRORS = ['contract_failed', 'invalid_input', 'plugin_failed'];

const sumOf = (counts: Count[]) => counts.reduce((sum, { count }) => sum + count, 0);
const listed = (counts: Count[]) => counts.map(({ name, count }) => `${name} × ${count}`).join(', ');

export function* checkCaller({ source }: Question): Iterable<TriageFinding> {
  if (source === 'caller')
    yield findingOf(
      'cause',
      'This ratio counts what customers wrote or the app sent, whatever the model replied.',
      '这个比率统计的是客户的提问或应用发来的内容，与模型的回复无关。',
      {
        en: 'Read the turns to see who is asking, and about what.',
        zh: '请查看这些轮次，了解是哪些客户在问、问的是什么。',
      },
    );
}

export function* checkContext({ symptom, source, now, recent }: TriageEvidence): Iterable<TriageFinding> {
  yield* checkCaller({ symptom, source });
  const { sum, total } = readingOf(now, 'contextKeptOut');
  const otherwise = ABOUT_MEANING.includes(symptom) ? 'possible' : 'clear';
  yield sum
    ? findingOf(
        symptom === 'contextKeptOut' || symptom === 'repeat' ? 'cause' : otherwise,
        `${sum} of ${total} messages offered as history were retrieved or generated text. They were kept out of it.`,
        `应用作为历史发来的 ${total} 条消息中，有 ${sum} 条是检索或生成的内容，已被挡在历史之外。`,
        {
          en: "Have the app send only the customer's own words as messages, and put facts in a knowledge corpus.",
          zh: '请让应用只把客户的原话作为消息发送，参考资料请放进知识语料。',
        },
      )
    : findingOf(
        'clear',
        'No retrieved or generated text was offered as history.',
        '没有检索或生成的内容被当作历史发来。',
      );
  if (recent.contextCut)
    yield findingOf(
      otherwise,
      `In ${recent.contextCut} of the latest ${recent.turns} turns, a context value was cut or could not be looked up.`,
      `最近 ${recent.turns} 个轮次中，有 ${recent.contextCut} 个的上下文被截掉或查询失败。`,
      { en: 'Open those turns to see which value was missing.', zh: '请打开这些轮次，查看缺少了哪个值。' },
    );
}

export function checkStream({ symptom, now }: Pick<TriageEvidence, 'symptom' | 'now'>): TriageFinding[] {
  const redraws = now?.ratios.redraws;
  if (!redraws?.total) return [findingOf('clear', 'No reply was streamed.', '没有流式回复。')];
  const upstream = redraws.countBeforeGuards / redraws.total;
  const [theirs, ours] = [upstream, redraws.count / redraws.total].map((rate) => rate.toFixed(1));
  return [
    findingOf(
      symptom === 'redraws' && upstream > SMOOTH_REDRAWS ? 'cause' : 'clear',
      `The provider sent ${theirs} frames a second, and customers got ${ours}.`,
      `模型服务每秒发来 ${theirs} 帧，客户每秒收到 ${ours} 帧。`,
      {
        en: 'Reins merges the frames that pass through it. An app that calls the model itself must do the same.',
        zh: '经过 Reins 的帧会被合并；自行调用模型的应用也需要这样处理。',
      },
    ),
  ];
}

export function* checkActionGate({ symptom, now, recent }: TriageEvidence): Iterable<TriageFinding> {
  const { sum, total } = readingOf(now, 'refusedAction');
  yield sum
    ? findingOf(
        symptom === 'refusedAction' ? 'cause' : 'clear',
        `Gates refused ${sum} of the ${total} actions that the model asked for.`,
        `模型请求的 ${total} 个动作中，有 ${sum} 个被拦下。`,
        {
          en: 'None of them ran. Look for a caller that repeats itself, or for facts that the app does not send.',
          zh: '这些动作都没有执行。请检查是否有调用方在重复请求，或应用漏传了事实。',
        },
      )
    : findingOf('clear', 'No action was refused.', '没有动作被拦下。');
  const blocked = recent.errors.filter(({ name }) => GUARD_ERRORS.includes(name));
  if (blocked.length)
    yield findingOf(
      symptom === 'error' && 2 * sumOf(blocked) > sumOf(recent.errors) ? 'cause' : 'clear',
      `Guards ended ${sumOf(blocked)} of the latest turns: ${listed(blocked)}.`,
      `最近有 ${sumOf(blocked)} 个轮次被防护终止：${listed(blocked)}。`,
      { en: 'Open those turns to read what was refused.', zh: '请打开这些轮次，查看被拒绝的内容。' },
    );
}

/** The model is the cause where its calls fail. Otherwise it is only what is left. */
export function* checkModelLayer({
  symptom,
  worse,
  now,
  recent,
  models,
}: Pick<TriageEvidence, 'symptom' | 'worse' | 'now' | 'recent' | 'models'>): Iterable<TriageFinding> {
  const names = (practice: string) =>
    models.map(({ model }) => (model.startsWith('practice/') ? practice : model)).join(', ');
  const [en, zh] = [names('the practice model, which copies the nearest row'), names('练习模型（照搬最接近的示例）')];
  const failures = recent.errors.filter(({ name }) => !GUARD_ERRORS.includes(name));
  const verdict = symptom === 'error' || symptom === 'latency' ? 'cause' : 'clear';
  const fix = {
    en: "Check the provider's status, and give the prompt a fallback model.",
    zh: '请检查模型服务的状态，并为提示词配置备用模型。',
  };
  for (const { model, breakerOpen } of models)
    if (breakerOpen) yield findingOf(verdict, `The breaker of ${model} is open.`, `${model} 的熔断器已打开。`, fix);
  if (failures.length || now?.retries)
    yield findingOf(
      verdict,
      `Calls were retried ${now?.retries ?? 0} times${failures.length ? `, and some failed: ${listed(failures)}` : ''}.`,
      `调用重试了 ${now?.retries ?? 0} 次${failures.length ? `，并有失败：${listed(failures)}` : ''}。`,
      fix,
    );
  const isSeen = levelOf(now, { symptom, worse }) > 0;
  yield findingOf(
    isSeen ? 'possible' : 'clear',
    en ? `The turns went to ${en}.` : 'No model was asked.',
    zh ? `这些轮次调用的是 ${zh}。` : '没有调用任何模型。',
    {
      en: 'Nothing else explains it. Replay some of the turns, and try another model in a canary.',
      zh: '其他各层都解释不了。请重放几个轮次，并用灰度试试别的模型。',
    },
  );
}
