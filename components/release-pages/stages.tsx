import { signaturesNeeded } from '@/lib/domain/release/policy';
import { STATE_NAMES } from '@/lib/domain/release/state';
import { useFormat, useLocale, useMessages } from '../i18n';
import { releaseMessages } from '../releases/messages';
import type { ReleaseProps } from '../releases/types';
import { useSlot } from '../slots';
import { type StepItem, Steps } from '../ui';

type Stage = { label: string; detail?: string; done: boolean; failed?: boolean };

/** The way from review to live, and how far this release has come. */
export function ReleaseStages({ release }: ReleaseProps) {
  const t = useMessages(releaseMessages);
  const [motionStates] = useSlot('motionStateNames');
  const locale = useLocale();
  const format = useFormat();
  const { state, policy, plan, sandbox, startedAt, liveAt, admittedBy, emergency } = release;
  const motion = release.motions.find(({ kind }) => kind !== 'review');
  const admitted = !!admittedBy || motion?.state === 'passed';
  const blocked = (code: string) => release.blockers.some((blocker) => blocker.code === code);
  const warned = release.warnings.some(({ code }) => code === 'quality');
  const needsSetup = release.warnings.some(({ code }) => code === 'not_set_up');
  const needed = signaturesNeeded(policy);
  const signed = release.signatures.filter(({ valid }) => valid).length;
  const abandoned = state === 'closed' && !startedAt;
  const ended = state === 'closed' || state === 'rolled_back';
  const review = emergency && release.motions.findLast(({ kind }) => kind === 'review');
  const stages: (Stage | false)[] = [
    needsSetup && { label: t.connections, done: false, failed: true, detail: t.notSetUp },
    !abandoned &&
      !emergency &&
      // "Passed" beside a missing provider would read as "it works".
      (!needsSetup || blocked('quality') || warned) && {
        label: t.checks,
        done: !blocked('quality'),
        failed: blocked('quality'),
        detail:
          blocked('quality') || warned ? t.problems : policy.quality === 'warn' && startedAt ? t.finished : t.passed,
      },
    (policy.sandbox === 'required' || !!sandbox.report || !!sandbox.running) && {
      label: t.sandbox,
      done: !!sandbox.report && !sandbox.running,
      failed: !startedAt && !sandbox.running && sandbox.report?.flagged,
      detail: sandbox.running
        ? `${sandbox.running.done} / ${sandbox.running.total}`
        : sandbox.report
          ? sandbox.report.flagged
            ? t.flagged
            : t.finished
          : undefined,
    },
    (blocked('committee') || admitted) && {
      label: t.committee,
      done: !blocked('committee'),
      failed: blocked('committee') && (motion?.state === 'vetoed' || motion?.state === 'rejected'),
      detail: motion ? motionStates?.[motion.state][locale] : admittedBy?.name,
    },
    needed > 0 && {
      label: t.signatures,
      done: abandoned || emergency || release.overtakenBy ? signed >= needed : !blocked('signatures'),
      detail: `${signed} / ${needed}`,
    },
    plan.kind !== 'direct' && {
      label: t.canary,
      done: !!liveAt,
      failed: ended && !liveAt && !!startedAt,
      detail:
        state === 'canary'
          ? t.ofCustomers(release.percent)
          : ended && !liveAt && startedAt
            ? STATE_NAMES[state][locale]
            : undefined,
    },
    {
      label: t.live,
      done: !!liveAt,
      failed: ended && !!liveAt,
      detail: liveAt ? (state === 'live' ? format.relative(liveAt) : STATE_NAMES[state][locale]) : undefined,
    },
    !!review && {
      label: t.reviewAfterwards,
      done: review.state === 'passed',
      failed: review.state === 'rejected' || review.state === 'vetoed',
      detail: motionStates?.[review.state][locale],
    },
  ];
  const shown = stages.filter((stage) => stage !== false);
  const current = ended || emergency ? undefined : shown.find(({ done, label }) => !done && label !== t.connections);
  const steps = shown.map(
    (stage): StepItem => ({
      ...stage,
      state: stage.failed ? 'failed' : stage.done ? 'done' : stage === current ? 'current' : 'todo',
    }),
  );
  return <Steps steps={steps} className="p-4 max-sm:order-last max-sm:border-t sm:border-b" />;
}
