import type { Wording } from '../wording';
import { type Motion, outcomeOf } from './motion';

/** What the committee has made of one bundle in one environment. */
export type Ruling = {
  admitted: boolean;
  /** Keeps the bundle from starting, whatever the policy. */
  hold?: { voting: boolean; message: Wording };
};

/**
 * Takes the motions that name the bundle, newest first. An outcome binds the bundle and not just its release, or
 * opening the release again would undo a veto. A motion that lapsed or was withdrawn changes nothing.
 */
export function rulingOn(bundle: string, motions: Motion[]): Ruling {
  const binding = motions.filter(({ state }) => state !== 'lapsed' && state !== 'withdrawn');
  const admitted = binding.some(({ kind, state }) => kind === 'admission' && state === 'passed');
  const [latest] = binding;
  if (!latest) return { admitted };
  const { state, kind, number, proposals, chosenId } = latest;
  const won = kind !== 'choice' || proposals.some((one) => one.id === chosenId && one.bundle === bundle);
  if (state === 'passed' && won) return { admitted };
  const outcome = outcomeOf(latest);
  const message = outcome
    ? { en: `Motion ${number} went against it. ${outcome.en}`, zh: `第 ${number} 号议案没有同意此内容。${outcome.zh}` }
    : { en: `The committee is voting on motion ${number}.`, zh: `委员会正在表决第 ${number} 号议案。` };
  return { admitted, hold: { voting: state === 'open', message } };
}

type Matter = Pick<Motion, 'prompts' | 'policy'>;

const topicsOf = ({ prompts, policy }: Matter) => (policy ? Object.keys(policy.change) : prompts);

export const shareTopic = (one: Matter, other: Matter) =>
  topicsOf(one).some((topic) => topicsOf(other).includes(topic));

/** A new motion revises the last one on the same matter, unless that passed. A veto is carried along until one does. */
export function revisionOf(matter: Matter, earlier: Motion[]) {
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
