import { z } from 'zod';
import { environmentName } from '../environment';
import type { Locale, Wording } from '../wording';
import { CHECK_NAMES } from './checklist';
import { type CastVote, describeOutcome, type Motion, titleOf } from './motion';
import { MOTION_STATE_NAMES, SEAT_NAMES, STANCE_NAMES } from './names';
import { policyDifference } from './policy-difference';

type MeetingDetails = { title: string; heldAt: Date; attendees: string[]; notes: string; closedAt: Date | null };

/** Plain text, a moment, or a link to an item of one of the panel's lists. */
const MinutesSpan = z.union([
  z.string(),
  z.object({ at: z.string() }),
  z.object({ text: z.string(), list: z.templateLiteral(['/', z.string()]), id: z.string() }),
]);
export type MinutesSpan = z.infer<typeof MinutesSpan>;

export const MinutesBlock = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['title', 'notice', 'paragraph']), text: z.string() }),
  z.object({ type: z.literal('heading'), number: z.int().optional(), text: MinutesSpan }),
  z.object({ type: z.literal('facts'), facts: z.array(z.object({ label: z.string(), values: z.array(MinutesSpan) })) }),
  z.object({ type: z.literal('table'), header: z.array(z.string()), rows: z.array(z.array(z.string())) }),
]);
export type MinutesBlock = z.infer<typeof MinutesBlock>;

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

const MOTIONS = '/governance/motions';

/** What the minutes say, for the panel to show and for Markdown to be written from. */
export function minutesOf(sitting: MeetingDetails, motions: Motion[], locale: Locale): MinutesBlock[] {
  const facts = (entries: [Word, MinutesSpan | MinutesSpan[] | null][]): MinutesBlock => ({
    type: 'facts',
    facts: entries
      .map(([word, value]) => ({ label: WORDS[word][locale], values: value ? [value].flat() : [] }))
      .filter(({ values }) => values.length > 0),
  });
  function table(words: Word[], rows: (string | null)[][]): MinutesBlock[] {
    const header = words.map((word) => WORDS[word][locale]);
    return rows.length ? [{ type: 'table', header, rows: rows.map((cells) => cells.map((cell) => cell ?? '')) }] : [];
  }
  const paragraph = (text: string): MinutesBlock => ({ type: 'paragraph', text });

  function section(motion: Motion): MinutesBlock[] {
    const { id, number, state, proposals, policy, revisesId } = motion;
    const said = ({ vote, proposal }: CastVote) =>
      [
        STANCE_NAMES[vote][locale],
        ...proposals.filter((one) => one.id === proposal).map((one) => `#${one.number}`),
      ].join(' ');
    const outcome = [MOTION_STATE_NAMES[state][locale], describeOutcome(motion)?.[locale]].filter(Boolean);
    const revised = motions.find((other) => other.id === revisesId);
    const earlier = revised ? `${revised.number}. ${titleOf(revised)[locale]}` : WORDS.earlier[locale];
    return [
      { type: 'heading', number, text: { text: titleOf(motion)[locale], list: MOTIONS, id } },
      facts([
        ['outcome', outcome.join(locale === 'zh' ? '。' : '. ')],
        ['deadline', state === 'open' ? { at: motion.deadline.toISOString() } : null],
        ['proposer', motion.openedByName],
        ['reason', motion.reason],
        ['revises', revisesId && { text: earlier, list: MOTIONS, id: revisesId }],
        ['environment', environmentName(motion.environment, locale)],
        ['prompts', motion.prompts.map((prompt) => ({ text: prompt, list: '/prompts', id: prompt }))],
        ['releases', proposals.map((one) => ({ text: `#${one.number}`, list: '/releases', id: one.id }))],
        ['waived', motion.waived.map((message) => message[locale]).join(' ')],
      ]),
      ...table(
        ['prompts', 'check', 'found', 'note'],
        motion.checklist.map(({ prompt, item, present, found, note }) => [
          prompt,
          `${present ? '✓' : '✗'} ${CHECK_NAMES[item][locale]}`,
          found[locale],
          note,
        ]),
      ),
      ...table(
        ['rule', 'before', 'after'],
        (policy ? policyDifference(policy, locale) : []).map(({ rule, before, after }) => [rule, before, after]),
      ),
      ...table(
        ['seat', 'voter', 'vote', 'reason'],
        motion.votes.map((vote) => [vote.seat && SEAT_NAMES[vote.seat][locale], vote.name, said(vote), vote.reason]),
      ),
    ];
  }

  const { title, closedAt, heldAt, attendees } = sitting;
  const notes = sitting.notes.split('\n').filter((line) => line.trim());
  const blocks: (MinutesBlock | false)[] = [
    { type: 'title', text: title },
    !closedAt && { type: 'notice', text: WORDS.draft[locale] },
    facts([
      ['held', { at: heldAt.toISOString() }],
      ['present', attendees],
    ]),
    ...(motions.length ? motions.flatMap(section) : [paragraph(WORDS.nothing[locale])]),
    notes.length > 0 && { type: 'heading', text: WORDS.notes[locale] },
    ...notes.map(paragraph),
  ];
  return blocks.filter((block) => block !== false);
}
