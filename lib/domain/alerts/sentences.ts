import { withEnvironment } from '../environment';
import { ALERT_STATE_NAMES, type Ending } from '../notifications/alert-state';
import { promptWording } from '../observed/ids';
import { percentText } from '../release/measure-names';
import { joinWordings, type Wording } from '../wording';
import type { Breach } from './observations';
import type { Rule } from './rules';

export type AlertText = { title: Wording; body: Wording };

const rounded = (value: number, digits: number) => String(Number(value.toFixed(digits)));
export const secondsText = (ms: number) => `${rounded(ms / 1000, 2)} s`;

const SHOW: Partial<Record<string, (value: number) => string>> = {
  redraws: (value) => `${rounded(value, 1)}/s`,
  latency: secondsText,
  cost: (value) => String(Number((1000 * value).toPrecision(3))),
  outputTokens: (value) => `${Math.round(value)} tokens`,
  drift: (value) => rounded(value, 2),
  quality: (value) => rounded(value, 2),
};

/** A rule's name inside a sentence. A team's own is quoted as it was typed. */
const inSentence = ({ name: { en, zh }, own }: Pick<Rule, 'name' | 'own'>): Wording =>
  own ? { en: `"${en}"`, zh: `“${zh}”` } : { en: en.charAt(0).toLowerCase() + en.slice(1), zh };

function spanOf(minutes: number): Wording {
  if (minutes > 360) return { en: `${Math.round(minutes / 60)} hours`, zh: `${Math.round(minutes / 60)} 小时` };
  return { en: minutes === 1 ? 'minute' : `${minutes} minutes`, zh: `${minutes} 分钟` };
}

export function describeBreach(
  prompt: string,
  described: Rule,
  { rule, value, limit, usual, total, minutes, met, stated, unsettled }: Breach,
): AlertText {
  const show = SHOW[rule] ?? percentText;
  const name = inSentence(described);
  const [side, sideZh] = value > limit ? ['above', '高于'] : ['below', '低于'];
  const span = spanOf(minutes);
  const count = Math.round(total);
  const [of, ofZh] =
    rule === 'redraws'
      ? [`${count} s of streaming`, `共 ${count} 秒流式输出`]
      : [`${count} measured`, `样本 ${count} 个`];
  return {
    title: {
      en: `${promptWording(prompt).en}: ${name.en} at ${show(value)}`,
      zh: `${promptWording(prompt).zh}：${name.zh}${SHOW[rule] || described.own ? '' : '的比例'}为 ${show(value)}`,
    },
    body: joinWordings([
      {
        en: `${show(value)} in the last ${span.en} (${of}), ${side} ${stated ? "the prompt's" : 'the'} limit of ${show(limit)}.`,
        zh: `最近 ${span.zh}为 ${show(value)}（${ofZh}），${sideZh}${stated ? '提示词设定的界限' : '告警线'} ${show(limit)}。`,
      },
      usual !== null && { en: `Usually it is ${show(usual)}.`, zh: `平时为 ${show(usual)}。` },
      !!unsettled && {
        en: `The last ${spanOf(unsettled).en} are left out, since their reports may still come.`,
        zh: `最后 ${spanOf(unsettled).zh}的轮次可能还有上报未到，没有计入。`,
      },
      met !== undefined &&
        (described.own ? met !== value : met < value) && {
          en: `That is before the guards; customers met ${show(met)}.`,
          zh: `这是防护处理前的数值，客户实际遇到的是 ${show(met)}。`,
        },
    ]),
  };
}

export const describeBreaker = (
  model: string,
  { calls, failures }: { calls: number; failures: number },
): AlertText => ({
  title: { en: `${model}: the circuit breaker is open`, zh: `${model}：已熔断` },
  body: {
    en: `${failures} of its last ${calls} calls failed. Prompts with a fallback ask that first. The others still call this model, and are refused at once only while most calls fail.`,
    zh: `最近 ${calls} 次调用中有 ${failures} 次失败。设有备用模型的提示词会先用备用模型；其余的仍调用此模型，只有多数调用都失败时才直接报错。`,
  },
});

export const describeLag = (prompt: string, hosts: string[], replicas: number): AlertText => ({
  title: { en: `${prompt}: a replica is behind`, zh: `${prompt}：有实例未更新` },
  body: {
    en: `${hosts.length} of ${replicas} replicas do not serve the released bundle: ${hosts.join(', ')}.`,
    zh: `${replicas} 个实例中有 ${hosts.length} 个提供的不是已发布的版本包：${hosts.join('、')}。`,
  },
});

/** How an alert ended. `redefined` is stored as `switched_off`. */
export type Cause = Ending | 'redefined';
export const endingBy = (cause: Cause): Ending => (cause === 'redefined' ? 'switched_off' : cause);

const ENDINGS: Record<Cause, Wording> = {
  redefined: {
    en: 'The ratio was removed or changed, so Reins cannot tell whether this goes on.',
    zh: '这个比率已被移除或修改，Reins 无法判断异常是否仍在持续。',
  },
  recovered: { en: 'It is back to normal.', zh: '已恢复正常。' },
  quiet: {
    en: 'There is too little traffic to tell whether it is fixed. The alert fires again if it is seen again.',
    zh: '流量太少，无法判断问题是否已解决。再次出现时会重新告警。',
  },
  limit_changed: {
    en: 'It has not recovered. The limit was changed, or it has lasted a day and now counts as usual.',
    zh: '异常并未恢复，只是界限被修改了，或已持续一整天而被视为平时水平。',
  },
  switched_off: {
    en: 'Its check was switched off, so Reins cannot tell whether it goes on.',
    zh: '这项检查已被关闭，Reins 无法判断异常是否仍在持续。',
  },
};

export function describeEnding(
  subject: string,
  rule: Pick<Rule, 'name' | 'own'>,
  cause: Cause,
  lastedMs: number,
): AlertText {
  const [name, state] = [inSentence(rule), ALERT_STATE_NAMES[endingBy(cause)]];
  const { en, zh } = promptWording(subject);
  const minutes = Math.max(1, Math.round(lastedMs / 60_000));
  return {
    title: { en: `${state.en}: ${en}, ${name.en}`, zh: `${state.zh}：${zh} 的${name.zh}告警` },
    body: joinWordings([
      ENDINGS[cause],
      { en: `It was seen for about ${minutes} min.`, zh: `告警前后持续约 ${minutes} 分钟。` },
    ]),
  };
}

export const inEnvironment = ({ title, body }: AlertText, environment: string): AlertText => ({
  title: environment ? withEnvironment(title, environment) : title,
  body,
});
