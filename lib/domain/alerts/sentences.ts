import { withEnvironment } from '../environment';
import { ALERT_STATE_NAMES, type Ending } from '../notifications/alert-state';
import { promptWording } from '../observed/ids';
import { percentText } from '../release/measure-names';
import { joinWordings, type Wording } from '../wording';
import { ALERT_RULES, type RuleName } from './rules';
import type { Breach } from './watch';

export type AlertText = { title: Wording; body: Wording };

const rounded = (value: number, digits: number) => String(Number(value.toFixed(digits)));
export const secondsText = (ms: number) => `${rounded(ms / 1000, 2)} s`;

const SHOW: Partial<Record<RuleName, (value: number) => string>> = {
  redraws: (value) => `${rounded(value, 1)}/s`,
  latency: secondsText,
  outputTokens: (value) => `${Math.round(value)} tokens`,
  drift: (value) => rounded(value, 2),
  quality: (value) => rounded(value, 2),
};

const lowered = (name: string) => name.charAt(0).toLowerCase() + name.slice(1);

export function describeBreach(
  prompt: string,
  { rule, value, limit, usual, total, minutes, met, stated }: Breach,
): AlertText {
  const show = SHOW[rule] ?? percentText;
  const { name } = ALERT_RULES[rule];
  const [side, sideZh] = value > limit ? ['above', '高于'] : ['below', '低于'];
  const span = minutes === 1 ? 'minute' : `${minutes} minutes`;
  const count = Math.round(total);
  const [of, ofZh] =
    rule === 'redraws'
      ? [`${count} s of streaming`, `共 ${count} 秒流式输出`]
      : [`${count} measured`, `样本 ${count} 个`];
  return {
    title: {
      en: `${promptWording(prompt).en}: ${lowered(name.en)} at ${show(value)}`,
      zh: `${promptWording(prompt).zh}：${name.zh}${SHOW[rule] ? '' : '的比例'}为 ${show(value)}`,
    },
    body: joinWordings([
      {
        en: `${show(value)} in the last ${span} (${of}), ${side} ${stated ? "the prompt's" : 'the'} limit of ${show(limit)}.`,
        zh: `最近 ${minutes} 分钟为 ${show(value)}（${ofZh}），${sideZh}${stated ? '提示词设定的界限' : '告警线'} ${show(limit)}。`,
      },
      usual !== null && { en: `Usually it is ${show(usual)}.`, zh: `平时为 ${show(usual)}。` },
      met !== undefined &&
        met < value && {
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

const ENDINGS: Record<Ending, Wording> = {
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

export function describeEnding(subject: string, rule: RuleName, ending: Ending, lastedMs: number): AlertText {
  const [{ name }, state] = [ALERT_RULES[rule], ALERT_STATE_NAMES[ending]];
  const { en, zh } = promptWording(subject);
  const minutes = Math.max(1, Math.round(lastedMs / 60_000));
  return {
    title: { en: `${state.en}: ${en}, ${lowered(name.en)}`, zh: `${state.zh}：${zh} 的${name.zh}告警` },
    body: joinWordings([
      ENDINGS[ending],
      { en: `It was seen for about ${minutes} min.`, zh: `告警前后持续约 ${minutes} 分钟。` },
    ]),
  };
}

export const inEnvironment = ({ title, body }: AlertText, environment: string): AlertText => ({
  title: environment ? withEnvironment(title, environment) : title,
  body,
});
