import { carriesPhrase, type Finding, type Sample, textOfFinding } from '@/lib/domain/behaviour';

export const SIDES = ['live', 'candidate'] as const;
export type Side = (typeof SIDES)[number];

/** `reply` is what the model wrote, and `sent` what the guards made of it. Only a real turn has a `requestId`. */
export type ComparedReply = Sample & { sent: string; requestId?: string; row?: number };
export type Replies = Record<Side, ComparedReply[]>;

/** A finding, with the replies that its examples point into. */
export type Located = { finding: Finding; replies: Replies; guards?: 'hidden' | 'caused' };

export const MOST_FINDINGS = 7;
/** On each side. With fewer, only a change in most replies can be told from chance. */
export const FEWEST_CUSTOMERS = 20;

export const bySide = <Value>(make: (side: Side) => Value) => ({ live: make('live'), candidate: make('candidate') });

export const countCustomers = (replies: ComparedReply[]) =>
  new Set(replies.map(({ customer }, at) => customer ?? at)).size;

export const hasFewCustomers = (replies: Replies) =>
  SIDES.some((side) => countCustomers(replies[side]) < FEWEST_CUSTOMERS);

/** Length and format say nothing of what a customer was told. */
export const isOnlyCounts = ({ finding: { kind } }: Pick<Located, 'finding'>) => kind === 'length' || kind === 'format';

/** The side that has more of it. */
export const strongerSide = ({ live, candidate, liveTotal, candidateTotal }: Finding): Side =>
  candidate * liveTotal < live * candidateTotal ? 'live' : 'candidate';

/** Two comparisons may grow one phrase to different lengths. */
export function isSameFinding(one: Finding, other: Finding): boolean {
  if (one.kind !== other.kind) return false;
  const [text, otherText] = [textOfFinding(one), textOfFinding(other)];
  if (one.kind === 'phrase') return carriesPhrase(text, otherText) || carriesPhrase(otherText, text);
  return one.kind === 'figure' || text === otherText;
}

/** Whether the guards rewrote every example, and left no phrase standing. */
function isMended(finding: Finding, replies: Replies): boolean {
  const side = finding.kind === 'phrase' || finding.kind === 'format' ? strongerSide(finding) : 'candidate';
  const shown = finding.examples.flatMap((example) => replies[side][example[side] ?? -1] ?? []);
  const isGone = ({ reply, sent }: ComparedReply) =>
    finding.kind === 'phrase' ? !carriesPhrase(sent, finding.text) : reply !== sent;
  return shown.length > 0 && shown.every(isGone);
}

/**
 * Compares what the models wrote, or a guard would hide the drift that it mends. Where guards changed any reply it also
 * compares what was sent, since a release may change nothing but a guard.
 */
export function compareAroundGuards(replies: Replies, find: (replies: Replies) => Finding[]): Located[] {
  if (!replies.live.length || !replies.candidate.length) return [];
  const before = find(replies);
  if (SIDES.every((side) => replies[side].every(({ reply, sent }) => reply === sent)))
    return before.map((finding) => ({ finding, replies }));
  const sent = bySide((side) => replies[side].map((one) => ({ ...one, reply: one.sent })));
  const after = find(sent);
  const isAmong = (finding: Finding, others: Finding[]) => others.some((other) => isSameFinding(finding, other));
  return [
    ...before.map((finding): Located => {
      const isHidden = !isAmong(finding, after) && isMended(finding, replies);
      return { finding, replies, guards: isHidden ? 'hidden' : undefined };
    }),
    ...after
      .filter((finding) => !isAmong(finding, before))
      .map(
        (finding): Located => ({
          finding,
          replies: sent,
          guards: isGuardsWork(finding, replies) ? 'caused' : undefined,
        }),
      ),
  ].slice(0, MOST_FINDINGS);
}

/** A finding at the edge of chance may show in one comparison only, with no guard behind it. */
const isGuardsWork = ({ examples }: Finding, replies: Replies) =>
  examples.some((example) =>
    SIDES.some((side) => {
      const shown = replies[side][example[side] ?? -1];
      return shown && shown.reply !== shown.sent;
    }),
  );
