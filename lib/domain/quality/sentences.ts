import type { Wording } from '../wording';
import { figure } from '../wording';
import type { Subject } from './finding';

const NOUNS = {
  examples: { en: 'examples', zh: '示例' },
  knowledge: { en: 'rows', zh: '知识' },
  cases: { en: 'cases', zh: '测试用例' },
};

/** "50 of 60 examples have emoji". The English verb comes as `has|have`. */
export const someOf =
  ({ rows, kind }: Subject, en: string, zh: string) =>
  (count: number): Wording => ({
    en: `${figure(count)} of ${figure(rows.length)} ${NOUNS[kind].en} ${en.replace(/^(\w+)\|(\w+)/, count === 1 ? '$1' : '$2')}`,
    zh: `${figure(rows.length)} 条${NOUNS[kind].zh}中有 ${figure(count)} 条${zh}`,
  });

export function quoted(phrases: Iterable<string>): Wording {
  const all = [...new Set(phrases)];
  const [shown, more] = [all.slice(0, 3), all.length > 3];
  return {
    en: shown.map((phrase) => `"${phrase}"`).join(', ') + (more ? ' and more' : ''),
    zh: shown.map((phrase) => `“${phrase}”`).join('') + (more ? '等' : ''),
  };
}
