import { hash } from 'node:crypto';
import type { Context } from '@/lib/control/base/operation';
import {
  carriesPhrase,
  type Finding,
  type FormatName,
  type Rule,
  ruleOfFinding,
  textOfFinding,
} from '@/lib/domain/behaviour';
import { patternOf } from '@/lib/domain/behaviour/quote';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { shorten, type Wording } from '@/lib/domain/wording';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { strongerSide } from './compare';
import type { Illustrated } from './illustrate';
import type { RatioOffer } from './schema';

const NAMED_CHARACTERS = 60;

const FORMAT_NAMES: Record<FormatName, Wording> = {
  list: { en: 'Uses a list', zh: '使用列表' },
  bold: { en: 'Uses bold text', zh: '使用加粗' },
  heading: { en: 'Uses headings', zh: '使用标题' },
  table: { en: 'Uses a table', zh: '使用表格' },
  code: { en: 'Uses a code block', zh: '使用代码块' },
  link: { en: 'Contains a link', zh: '带有链接' },
  closing_question: { en: 'Ends with a question', zh: '以提问结尾' },
  emoji: { en: 'Contains emoji', zh: '带有表情符号' },
  json: { en: 'Comes as JSON', zh: 'JSON 格式' },
  chinese: { en: 'Contains Chinese', zh: '含有中文' },
  empty: { en: 'Is empty', zh: '空回复' },
};

function nameOf(finding: Finding, rule: Rule): Wording {
  const text = shorten(textOfFinding(finding), NAMED_CHARACTERS);
  if (finding.kind === 'format') return FORMAT_NAMES[finding.format];
  // Only a pattern can hold a phrase to its place.
  const place = finding.kind === 'phrase' && finding.pattern && finding.place;
  if (place === 'opening') return { en: `Opens with “${text}”`, zh: `以“${text}”开头` };
  if (place === 'closing') return { en: `Ends with “${text}”`, zh: `以“${text}”结尾` };
  if (finding.kind !== 'length') return { en: `Says “${text}”`, zh: `出现“${text}”` };
  const limit = 'when' in rule && rule.when.match(/\d+/)?.[0];
  return finding.candidate > finding.live
    ? { en: `Over ${limit} characters`, zh: `超过 ${limit} 个字符` }
    : { en: `Under ${limit} characters`, zh: `不足 ${limit} 个字符` };
}

/** Another sample may grow a phrase a little further, or put the limit of length elsewhere. */
function watches({ words, when, in: place }: RatioDefinition, finding: Finding, rule: Rule): boolean {
  if ('when' in rule && when) {
    const plain = (source: string) => (finding.kind === 'length' ? source.replace(/\d+/, '') : source);
    if (plain(when) === plain(rule.when)) return true;
  }
  if (finding.kind !== 'phrase' || place === 'question') return false;
  const isMostOf = (part: string, whole: string) => 2 * part.length >= whole.length && carriesPhrase(whole, part);
  return !!words?.some((word) => isMostOf(word, finding.text) || isMostOf(finding.text, word));
}

/** Gives, for a finding in this prompt's replies, the ratio that watches it or one that would. */
export async function offerRatios({ db, project }: Context, prompt: string) {
  const definitions = await readDefinitions(db, project);
  const covering = definitions.filter(({ prompts }) => !prompts || prompts.includes(prompt));
  function freeId(finding: Finding) {
    const text = textOfFinding(finding);
    for (let attempt = 0; ; attempt++) {
      const mark = hash('sha256', JSON.stringify([prompt, text, attempt])).slice(0, 6);
      const id = `${finding.kind === 'phrase' ? 'phrase' : text}-${mark}`;
      if (!definitions.some((taken) => taken.id === id)) return id;
    }
  }
  // A name goes into chat messages and signed reports, which quote no real turn.
  const place = definitions.filter(({ id }) => id.startsWith('phrase-')).length + 1;
  const unquoted = { en: `Phrase ${place} from real turns`, zh: `真实对话中的说法 ${place}` };
  return ({
    finding,
    caution,
    isFromTurns,
    isKey,
  }: Pick<Illustrated, 'finding' | 'caution' | 'isFromTurns' | 'isKey'>): RatioOffer | undefined => {
    const rule = ruleOfFinding(
      isKey && finding.kind === 'phrase' ? { ...finding, pattern: patternOf(finding.text) } : finding,
    );
    if (!rule) return;
    const watching = covering.find((definition) => watches(definition, finding, rule));
    // The rule for length counts the replies that are as they are now.
    const worse = finding.kind !== 'length' && strongerSide(finding) === 'live' ? 'down' : 'up';
    return {
      id: watching?.id ?? freeId(finding),
      watched: !!watching,
      caution,
      definition: { name: isFromTurns ? unquoted : nameOf(finding, rule), prompts: [prompt], worse, ...rule },
    };
  };
}
