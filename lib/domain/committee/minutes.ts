import { inProject } from '../access/project-link';
import type { Locale, Wording } from '../wording';
import { CHECK_NAMES } from './checklist';
import { type CastVote, MOTION_STATE_NAMES, type Motion, outcomeOf, STANCE_NAMES, titleOf } from './motion';
import { policyDifference } from './policy-difference';
import { SEAT_NAMES } from './seats';

export type Sitting = {
  project: string;
  title: string;
  heldAt: Date;
  attendees: string[];
  notes: string;
  closed: boolean;
};

/** People's text, on one line, such that it makes no markup, link, image, table cell or mention. */
export const inert = (text: string) =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|~&$]|(?<!\S)#(?!\d)|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    // Addresses and mentions are found after escapes are read, so an invisible joiner breaks them instead.
    .replaceAll('@', '@\u2060');

const inUrl = (id: string) =>
  encodeURIComponent(id).replace(/[()]/g, (bracket) => `%${bracket.charCodeAt(0).toString(16)}`);
const utc = (moment: Date) => `${moment.toISOString().slice(0, 16).replace('T', ' ')} UTC`;

const WORDS = {
  draft: { en: 'Draft: the meeting has not ended.', zh: '草稿：会议尚未结束。' },
  held: { en: 'Held', zh: '时间' },
  present: { en: 'Present', zh: '出席' },
  notes: { en: 'Notes', zh: '会议记录' },
  nothing: { en: 'There were no motions.', zh: '没有议案。' },
  outcome: { en: 'Outcome', zh: '结果' },
  deadline: { en: 'Deadline', zh: '截止时间' },
  proposer: { en: 'Proposed by', zh: '提案人' },
  reason: { en: 'Reason', zh: '理由' },
  revises: { en: 'Revises', zh: '修订自' },
  earlier: { en: 'an earlier motion', zh: '之前的议案' },
  environment: { en: 'Environment', zh: '环境' },
  prompts: { en: 'Prompts', zh: '提示词' },
  releases: { en: 'Releases', zh: '发布' },
  waived: { en: 'Went past', zh: '跳过的关卡' },
  check: { en: 'Checklist', zh: '检查项' },
  found: { en: 'Found', zh: '现状' },
  note: { en: 'Note', zh: '说明' },
  rule: { en: 'Rule', zh: '规则' },
  before: { en: 'Before', zh: '修改前' },
  after: { en: 'After', zh: '修改后' },
  seat: { en: 'Seat', zh: '席位' },
  voter: { en: 'Voter', zh: '表决人' },
  vote: { en: 'Vote', zh: '意见' },
} satisfies Record<string, Wording>;
type Word = keyof typeof WORDS;

/** The minutes in Markdown. `origin` is the panel's address. */
export function minutesOf(sitting: Sitting, motions: Motion[], origin: string, locale: Locale): string {
  const [colon, comma] = locale === 'zh' ? ['：', '、'] : [': ', ', '];
  const link = (text: string, list: string, id: string) =>
    `[${inert(text)}](${origin}${inProject(`/${list}/${inUrl(id)}`, sitting.project)})`;
  const facts = (entries: [Word, string | null | undefined][]) =>
    entries.flatMap(([word, value]) => (value ? [`- **${WORDS[word][locale]}**${colon}${value}`] : [])).join('\n');
  const table = (header: Word[], rows: (string | null)[][]) =>
    rows.length
      ? [
          header.map((word) => WORDS[word][locale]),
          header.map(() => '---'),
          ...rows.map((cells) => cells.map((cell) => inert(cell ?? ''))),
        ]
          .map((cells) => `| ${cells.join(' | ')} |`)
          .join('\n')
      : '';

  function section(motion: Motion) {
    const { id, number, state, proposals, policy, revisesId } = motion;
    const said = ({ vote, proposal }: CastVote) =>
      [
        STANCE_NAMES[vote][locale],
        ...proposals.filter((one) => one.id === proposal).map((one) => `#${one.number}`),
      ].join(' ');
    const outcome = [MOTION_STATE_NAMES[state][locale], outcomeOf(motion)?.[locale]].filter(Boolean);
    const revised = motions.find((other) => other.id === revisesId);
    const earlier = revised ? `${revised.number}. ${titleOf(revised)[locale]}` : WORDS.earlier[locale];
    return [
      `## ${number}. ${link(titleOf(motion)[locale], 'governance/motions', id)}`,
      facts([
        ['outcome', inert(outcome.join(locale === 'zh' ? '。' : '. '))],
        ['deadline', state === 'open' ? utc(motion.deadline) : null],
        ['proposer', inert(motion.openedByName)],
        ['reason', inert(motion.reason ?? '')],
        ['revises', revisesId && link(earlier, 'governance/motions', revisesId)],
        ['environment', inert(motion.environment)],
        ['prompts', motion.prompts.map((prompt) => link(prompt, 'prompts', prompt)).join(comma)],
        ['releases', proposals.map((one) => link(`#${one.number}`, 'releases', one.id)).join(comma)],
        ['waived', inert(motion.waived.map((message) => message[locale]).join(' '))],
      ]),
      table(
        ['prompts', 'check', 'found', 'note'],
        motion.checklist.map(({ prompt, item, present, found, note }) => [
          prompt,
          `${present ? '✓' : '✗'} ${CHECK_NAMES[item][locale]}`,
          found[locale],
          note,
        ]),
      ),
      table(
        ['rule', 'before', 'after'],
        (policy ? policyDifference(policy, locale) : []).map(({ rule, before, after }) => [rule, before, after]),
      ),
      table(
        ['seat', 'voter', 'vote', 'reason'],
        motion.votes.map((vote) => [vote.seat && SEAT_NAMES[vote.seat][locale], vote.name, said(vote), vote.reason]),
      ),
    ];
  }

  const notes = sitting.notes.split('\n').map(inert).filter(Boolean);
  const blocks = [
    `# ${inert(sitting.title)}`,
    sitting.closed ? '' : `> ${WORDS.draft[locale]}`,
    facts([
      ['held', utc(sitting.heldAt)],
      ['present', sitting.attendees.map(inert).join(comma)],
    ]),
    ...(motions.length ? motions.flatMap(section) : [WORDS.nothing[locale]]),
    ...(notes.length ? [`## ${WORDS.notes[locale]}`, ...notes] : []),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
