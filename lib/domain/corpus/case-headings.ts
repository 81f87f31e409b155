import { distance } from '../suggest';

/** The headings that make a column a check. */
const CHECK_HEADINGS = {
  exact: ['exact', 'equals', '完全一致'],
  contains: ['contains', '包含', '必须包含'],
  not_contains: ['notcontains', '不包含', '不能包含'],
  regex: ['regex', 'pattern', '正则'],
  schema: ['schema', 'jsonschema', '结构'],
  cel: ['cel', 'condition', '条件'],
  similarity: ['similarity', '相似度'],
  forbid: ['forbid', '禁止'],
  language: ['replylanguage', '回复语言'],
  action: ['action', 'expectedaction', '动作', '期望动作'],
  rubric: ['rubric', 'judge', '评分标准'],
};
export type CaseCheckName = keyof typeof CHECK_HEADINGS;

const HEADINGS = { ...CHECK_HEADINGS, topic: ['topic', 'category', '主题', '分类'], channel: ['channel', '渠道'] };
const MEANINGS = new Map(Object.entries(HEADINGS).flatMap(([name, all]) => all.map((heading) => [heading, name])));

const bare = (heading: string) =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
export const meaningOfHeading = (heading: string) => MEANINGS.get(bare(heading));

export const isReadHeading = (heading: string) =>
  !!meaningOfHeading(heading) || /^(history$|input\.|facts\.)/.test(heading);

const SLIPPABLE = ['history', ...Object.values(CHECK_HEADINGS).flat()];

/** The heading that this one would be, but for a letter that is missing, extra, wrong or out of place. */
export const intendedHeading = (heading: string) =>
  SLIPPABLE.find((known) => known.length > 3 && distance(bare(heading), known) <= (known.length > 4 ? 2 : 1));

/** Whether a heading has a part of its own in a sheet of cases, or was meant to, and so cannot be the expected reply. */
export const isCaseColumn = (heading: string) => isReadHeading(heading) || !!intendedHeading(heading);
