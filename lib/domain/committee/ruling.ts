import type { Pin } from '../release/changes';
import type { Ruling } from '../release/ruling';
import type { Wording } from '../wording';
import { describeOutcome, type Motion, type Proposal } from './motion';

type Candidate = { prompt: string; bundle: string; contents: Pin[] };

export const holdsVersion = (pins: Pin[] = [], { fingerprint }: Pick<Pin, 'fingerprint'>) =>
  pins.some((pin) => pin.fingerprint === fingerprint);

/**
 * What each of some rival releases puts to the committee: the versions that it would bring to its prompt. A part that
 * serves under another prompt already is not theirs to decide. `serving` is the environment's live releases and canaries.
 */
export function versionsAtIssue(rivals: Candidate[], serving: (Candidate & { state: string })[]): Pin[][] {
  const atIssue = rivals.flatMap(({ prompt, contents }) => {
    const live = serving.find((release) => release.prompt === prompt && release.state === 'live');
    const elsewhere = serving.flatMap((release) => (release.prompt === prompt ? [] : release.contents));
    const isOwn = (pin: Pin) => (pin.kind === 'prompt' && pin.id === prompt) || !holdsVersion(elsewhere, pin);
    return contents.filter((pin) => !holdsVersion(live?.contents, pin) && isOwn(pin));
  });
  return rivals.map(({ contents }) => contents.filter((pin) => holdsVersion(atIssue, pin)));
}

/** The motion that stands against a bundle or a version: one that is open, or else the last decided unless it won. */
function standingAgainst(motions: Motion[], isIn: (proposal: Proposal) => boolean) {
  const naming = motions.filter(({ proposals }) => proposals.some(isIn));
  const [last] = naming.toSorted((one, other) => Number(other.decidedAt) - Number(one.decidedAt));
  const won =
    last?.state === 'passed' && last.proposals.some((one) => isIn(one) && (last.chosenId ?? one.id) === one.id);
  return naming.find(({ state }) => state === 'open') ?? (won ? undefined : last);
}

function messageOf(motion: Motion, pin?: Pin): Wording {
  const { number } = motion;
  const outcome = describeOutcome(motion);
  const what = pin
    ? { en: `revision ${pin.revision} of ${pin.id}, which this holds`, zh: `其中 ${pin.id} 的修订 ${pin.revision}` }
    : { en: 'it', zh: '此内容' };
  if (outcome)
    return {
      en: `Motion ${number} went against ${what.en}. ${outcome.en}`,
      zh: `第 ${number} 号议案没有同意${what.zh}。${outcome.zh}`,
    };
  return pin
    ? { en: `Motion ${number} is deciding on ${what.en}.`, zh: `第 ${number} 号议案正在表决${what.zh}。` }
    : { en: `The committee is voting on motion ${number}.`, zh: `委员会正在表决第 ${number} 号议案。` };
}

/**
 * Takes the motions that name the bundle or any of its versions, newest first. An outcome binds both, or opening the
 * release again, editing a corpus or routing to the prompt would undo a veto. A motion that lapsed or was withdrawn
 * changes nothing. `live` is what the release's prompt serves now.
 */
export function rulingOn(
  { bundle, contents }: Omit<Candidate, 'prompt'>,
  live: Pin[],
  motions: Motion[],
): Pick<Ruling, 'admitted' | 'hold'> {
  const binding = motions.filter(({ state }) => state !== 'lapsed' && state !== 'withdrawn');
  const isBundle = (proposal: Proposal) => proposal.bundle === bundle;
  const admitted = binding.some(
    ({ kind, state, proposals }) => kind === 'admission' && state === 'passed' && proposals.some(isBundle),
  );
  // One emergency may need several releases, so its review holds a version only by failing, and then undoes them all.
  const onVersions = binding.filter(({ kind, state }) => kind !== 'review' || state !== 'open');
  // What is live already must not stop the next fix, unless it went live past the committee.
  const onLive = onVersions.filter(
    ({ kind, state }) => kind === 'review' || (kind === 'admission' && state === 'passed'),
  );
  const held = contents.flatMap((pin) => {
    const counted = holdsVersion(live, pin) ? onLive : onVersions;
    const motion = standingAgainst(counted, ({ versions }) => holdsVersion(versions, pin));
    return motion ? { pin, motion } : [];
  });
  const own = standingAgainst(binding, isBundle);
  const causes: { motion: Motion; pin?: Pin }[] = own ? [{ motion: own }, ...held] : held;
  const cause = causes.find(({ motion }) => motion.state !== 'open') ?? causes[0];
  if (!cause) return { admitted };
  const { motion, pin } = cause;
  const versions = held.map((one) => one.pin);
  return {
    admitted,
    hold: { voting: motion.state === 'open', message: messageOf(motion, pin), motion: motion.id, versions },
  };
}

/**
 * The decision that keeps a bundle from everybody. A vote under way is none, and an appeal lifts none until it passes.
 * What has earned its start is stopped only by a veto, or losing a choice could take away the way back from a bad release.
 */
export function committeeRefusalOf(
  release: Omit<Candidate, 'prompt'> & { state: string },
  live: Pin[],
  motions: Motion[],
) {
  const decided = motions.flatMap((motion) => {
    const { state, proposals, chosenId } = motion;
    if (state === 'open') return [];
    if (release.state === 'review' || state === 'vetoed') return motion;
    return state === 'passed' ? { ...motion, proposals: proposals.filter(({ id }) => id === (chosenId ?? id)) } : [];
  });
  return rulingOn(release, live, decided).hold?.message;
}

type Matter = Pick<Motion, 'prompts' | 'policy' | 'proposals'>;

export const versionsIn = ({ proposals }: Pick<Motion, 'proposals'>) =>
  proposals.flatMap(({ versions = [] }) => versions);

const topicsOf = (matter: Matter) =>
  matter.policy
    ? Object.keys(matter.policy.change)
    : [...matter.prompts, ...versionsIn(matter).map(({ fingerprint }) => fingerprint)];

export const shareTopic = (one: Matter, other: Matter) =>
  topicsOf(one).some((topic) => topicsOf(other).includes(topic));

/** A new motion revises the last one on the same matter, unless that passed. A veto is carried along until one does. */
export function revisedMotionOf(matter: Matter, earlier: Motion[]) {
  const related = earlier.filter((motion) => shareTopic(motion, matter));
  const vetoStands = (topic: string) =>
    related.find(
      (motion) =>
        topicsOf(motion).includes(topic) &&
        (motion.state === 'vetoed' || (motion.state === 'passed' && motion.needsLegal)),
    )?.state === 'vetoed';
  const last = related.find(({ state }) => state !== 'open');
  return { revisesId: last && last.state !== 'passed' ? last.id : null, needsLegal: topicsOf(matter).some(vetoStands) };
}
