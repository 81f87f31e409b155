import { Problem } from '@/lib/domain/problem';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';
import { didYouMean } from '@/lib/domain/suggest';
import { shorten } from '@/lib/domain/wording';

/** The ratio that a caller named. `others` are further names that they could have meant. */
export function findRatio(ratios: KnownRatio[], id: string, others: string[] = []): KnownRatio {
  const found = ratios.find((ratio) => ratio.id === id);
  if (found) return found;
  const [typed, ids] = [shorten(id, 64), [...ratios.map((ratio) => ratio.id), ...others]];
  const hint = didYouMean(typed, ids) ?? { en: ` Use one of: ${ids.join(', ')}.`, zh: `可用的有：${ids.join('、')}。` };
  const message = { en: `There is no ratio "${typed}".${hint.en}`, zh: `没有名为“${typed}”的比率。${hint.zh}` };
  throw new Problem(422, 'invalid_request', { cause: message, errors: [{ path: 'ratio', message }] });
}
