import { changePolicy, type Policy, type PolicyChange } from '../release/policy';
import type { Locale, Wording } from '../wording';

const REQUIRED = { en: 'Required', zh: '必须' };
const NOT_REQUIRED = { en: 'Not required', zh: '不要求' };

const RULES: [Wording, (policy: Policy) => Wording][] = [
  [
    { en: 'Quality gate', zh: '质量检查' },
    ({ quality }) =>
      quality === 'block' ? { en: 'Stops a release', zh: '不通过不能发布' } : { en: 'Only warns', zh: '只作提醒' },
  ],
  [{ en: 'Sandbox run', zh: '沙盒测试' }, ({ sandbox }) => (sandbox === 'required' ? REQUIRED : NOT_REQUIRED)],
  [
    { en: 'Admission of new prompts', zh: '新提示词准入' },
    ({ committee }) => (committee === 'new_prompts' ? REQUIRED : NOT_REQUIRED),
  ],
  [
    { en: 'Signatures', zh: '签字' },
    ({ signatures: { business = 0, engineer = 0 } }) =>
      business + engineer > 0
        ? { en: `${business} business, ${engineer} engineer`, zh: `业务人员 ${business} 位，工程师 ${engineer} 位` }
        : NOT_REQUIRED,
  ],
  [
    { en: 'Canary', zh: '灰度' },
    ({ canary }) => {
      if (!canary) return NOT_REQUIRED;
      const { every, look, window } = canary;
      const steps = canary.steps.map((percent) => `${percent}%`).join(' → ');
      return {
        en: `${steps}, ${every} a step, checked every ${look}, conversations followed for ${window}`,
        zh: `${steps}，每步 ${every}，每 ${look} 检查一次，每个会话观察 ${window}`,
      };
    },
  ],
  [{ en: 'Just me', zh: '单人模式' }, ({ justMe }) => (justMe ? { en: 'On', zh: '开启' } : { en: 'Off', zh: '关闭' })],
];

/** What a change does to a policy, in words. */
export function policyDifference({ before, change }: { before: Policy; change: PolicyChange }, locale: Locale) {
  const after = changePolicy(before, change);
  return RULES.map(([rule, say]) => ({
    rule: rule[locale],
    before: say(before)[locale],
    after: say(after)[locale],
  })).filter((row) => row.before !== row.after);
}
