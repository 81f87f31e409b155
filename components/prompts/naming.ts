import type { Path } from '@/lib/domain/prompt/edit';
import { capitalized, itemLabelOf, labelOf } from '@/lib/domain/prompt/labels';
import type { Variable } from '@/lib/domain/prompt/variables';
import type { Locale } from '@/lib/domain/wording';

export type ChoiceKind = 'model' | 'prompt' | 'examples' | 'knowledge' | 'cases' | 'webhook' | 'plugin';

const NAMING: [RegExp, ChoiceKind][] = [
  [/^model\.(table\.)?(use|fallback)$|\.model$|^intent_model$|\.embeddings$/, 'model'],
  [/^routing_rules\.(target|default)$/, 'prompt'],
  [/^examples(\.corpus)?$/, 'examples'],
  [/^knowledge(\.corpus)?$/, 'knowledge'],
  [/^cases$/, 'cases'],
  [/\.webhook$/, 'webhook'],
  [/^plugins(\.use)?$|\.plugin$/, 'plugin'],
];

/** A path without its list positions, such as `actions.limits.per_day`. */
export const fieldOf = (path: Path): string => path.filter((step) => typeof step === 'string').join('.');

/** What the value at this path of a prompt file is the name of, if anything. */
export const kindOfChoice = (path: Path): ChoiceKind | undefined =>
  NAMING.find(([field]) => field.test(fieldOf(path)))?.[1];

/** As templates and conditions write it. */
export const pathOfVariable = ({ scope, name }: Pick<Variable, 'scope' | 'name'>): string =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? `${scope}.${name}` : `${scope}[${JSON.stringify(name)}]`;

/** A fault with its place in people's words instead of `actions[0].name`, naming at most the last `depth` steps. */
export function faultInWords(
  { path = '', message }: { path?: string; message: string },
  locale: Locale,
  depth = 9,
): string {
  const steps = [...path.matchAll(/([^.[]+)(?:\[(\d+)\])?/g)].map(([, key = '', index]) =>
    index ? `${itemLabelOf(key)[locale]} ${Number(index) + 1}` : labelOf(key)[locale],
  );
  const place = capitalized(steps.slice(-depth).join(' · '));
  if (path && message.startsWith(`${path} `)) return place + message.slice(path.length + (locale === 'zh' ? 1 : 0));
  return depth > 1 && place ? `${place}${locale === 'zh' ? '：' : ': '}${message}` : message;
}
