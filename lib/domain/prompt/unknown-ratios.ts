import { didYouMean } from '../suggest';
import { shorten } from '../wording';
import type { PromptFinding } from './issues';
import type { Prompt } from './schema';
import { BUILT_IN_RANGE_IDS } from './sections/ratios';

const MOST_FINDINGS = 20;

/** Ranges for ratios that do not exist, which would silently never be enforced. `own` are the project's ids. */
export function unknownRatios({ ratios = {} }: Pick<Prompt, 'ratios'>, own: string[]): PromptFinding[] {
  const known = [...BUILT_IN_RANGE_IDS, ...own];
  const unknown = Object.keys(ratios).filter((id) => !known.includes(id));
  return unknown.slice(0, MOST_FINDINGS).map((id) => {
    const typed = shorten(id, 64);
    const hint = didYouMean(typed, known) ?? {
      en: ` Define it first, or use one of: ${known.join(', ')}.`,
      zh: `请先定义它，或使用：${known.join('、')}。`,
    };
    return {
      path: ['ratios', id],
      onKey: true,
      message: {
        en: `Unknown key "${typed}": no ratio of that id can have a range.${hint.en}`,
        zh: `无法识别“${typed}”：没有可设定范围的同名比率。${hint.zh}`,
      },
    };
  });
}
