import { historyOf, type Row } from '../corpus/row';
import { findPersonalData, maskPersonalData } from '../detectors';
import { type Check, countMessage, REMOVE, rewriteRow, where } from './finding';

export const empty: Check = (subject) => {
  const { rows, kind } = subject;
  // Knowledge needs no question, and a case needs no answer.
  const lacking = {
    examples: ['question or no answer', '问题或回答'],
    knowledge: ['content', '内容'],
    cases: ['question', '问题'],
  };
  const [en, zh] = lacking[kind];
  return {
    severity: 'warn',
    rows: where(
      rows,
      ({ input, output }) => (kind !== 'knowledge' && !input.trim()) || (kind !== 'cases' && !output.trim()),
    ),
    message: countMessage(subject, `has|have no ${en}`, `缺少${zh}`),
    fix: REMOVE,
  };
};

const KINDS = {
  phone: { en: 'phone number', zh: '电话号码' },
  id: { en: 'ID number', zh: '证件号' },
  card: { en: 'card number', zh: '银行卡号' },
  email: { en: 'email address', zh: '邮箱' },
};

const personalIn = (row: Row) =>
  findPersonalData([row.input, row.output, ...historyOf(row).map(({ content }) => content)].join('。'))[0];

export const personal: Check = (subject) => ({
  severity: 'warn',
  rows: where(subject.rows, personalIn),
  message: countMessage(
    subject,
    'holds|hold a phone, ID or card number or an email address',
    '含有电话、证件号、银行卡号或邮箱',
  ),
  note: (row) => KINDS[personalIn(row)?.kind ?? 'phone'],
  fix: { label: { en: 'Mask them', zh: '打码' }, apply: (row) => rewriteRow(row, maskPersonalData, 'both') },
});
