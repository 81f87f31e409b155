import { RATIOS, type RatioDescription } from '../ratio/descriptions';
import { keyOfNumber, type MeasureKey, RatioName } from '../ratio/ratio';
import { shorten, type Wording } from '../wording';
import type { DefinitionKind, RatioDefinition, RatioSettings, Worse } from './definition';
import { describeRule } from './plain-rule';

/** A ratio as charts, alerts, triage, the sandbox and the canary know it, whoever defined it. */
export type KnownRatio = RatioDescription & {
  /** Its name in figures and in the API. */
  id: string;
  /** Its name in a turn's measures. */
  key: MeasureKey;
  kind: DefinitionKind | 'builtIn';
  worse: Worse;
};

export const BUILT_IN_RATIOS: KnownRatio[] = RatioName.options.map((id) => ({
  ...RATIOS[id],
  id,
  key: id,
  kind: 'builtIn',
  worse: 'up',
}));

export const kindOf = ({ words, when, judge, event }: RatioSettings): DefinitionKind =>
  words ? 'words' : when ? 'when' : judge ? 'judge' : event ? 'event' : 'score';

export const appliesTo = ({ prompts }: Pick<RatioSettings, 'prompts'>, prompt: string) =>
  !prompts || prompts.includes(prompt);

const LONGEST_MEANING = 80;

function meaningOf({ words, in: place, when, judge, event, score }: RatioSettings): Wording {
  const some = (parts: string[], separator = '') => shorten(parts.join(separator), LONGEST_MEANING);
  if (words) {
    const [en, zh] = place === 'question' ? ['Questions', '提问'] : ['Replies', '回复'];
    return { en: `${en} that mention ${some(words, ', ')}`, zh: `提到“${some(words, '、')}”的${zh}` };
  }
  const plain = when && describeRule(when);
  if (plain) return { en: some([plain.en]), zh: some([plain.zh]) };
  if (when) return { en: `Replies where ${some([when])}`, zh: `满足 ${some([when])} 的回复` };
  if (judge) return { en: `In a model's judgement: ${some([judge])}`, zh: `由模型判断：${some([judge])}` };
  if (event) return { en: `Turns for which your app reported "${event}"`, zh: `应用上报了“${event}”的轮次` };
  return { en: `The mean of your app's score "${score}"`, zh: `应用上报的“${score}”平均得分` };
}

export function describeDefinition(definition: RatioDefinition): KnownRatio {
  const { id, number, name = id, worse } = definition;
  return {
    id,
    key: keyOfNumber(number),
    kind: kindOf(definition),
    worse,
    name: typeof name === 'string' ? { en: name, zh: name } : name,
    meaning: meaningOf(definition),
    unit: 'share',
    ...(worse !== 'neither' && { alert: { change: 0.05 }, canary: { margin: null } }),
  };
}

/** The built-in ratios, and then the own ones: all, or those of one prompt. */
export const ratiosOf = (definitions: RatioDefinition[], prompt?: string): KnownRatio[] => [
  ...BUILT_IN_RATIOS,
  ...definitions.filter((definition) => !prompt || appliesTo(definition, prompt)).map(describeDefinition),
];
