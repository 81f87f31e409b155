import Link from 'next/link';
import { hrefTo, useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { PromptDiff } from '@/components/prompts/prompt-diff';
import { ReleaseChanges } from '@/components/releases/changes';
import { ReleaseStateBadge } from '@/components/releases/state-badge';
import { Badge, Callout, Card, cn, LinkButton, Loaded } from '@/components/ui';
import { committeeMessages } from './messages';
import type { MotionOutput, MotionProps } from './types';
import { describeRival } from './vote-dialog';

function Proposal({ motion, proposal }: MotionProps & { proposal: MotionOutput['proposals'][number] }) {
  const { id } = proposal;
  const t = useMessages(committeeMessages);
  const query = useRead('GET /releases/{id}', { id });
  const backers = motion.votes.filter(({ proposal }) => proposal === id).length;
  return (
    <Loaded query={query}>
      {(release) => (
        <section className="flex min-w-0 flex-col gap-2">
          <div className="flex flex-wrap items-center gap-2">
            <Link href={hrefTo('/releases', id)} className="link wrap-anywhere font-medium">
              {release.prompt} #{release.number}
            </Link>
            <ReleaseStateBadge {...release} />
            {motion.chosenId === id && <Badge tone="ok">{t.chosen}</Badge>}
            {motion.kind === 'choice' && <span className="ml-auto text-muted tabular-nums">{t.backers(backers)}</span>}
          </div>
          <p className="wrap-anywhere text-muted">{describeRival(release)}</p>
          {release.warnings
            .filter(({ code }) => motion.state === 'open' && code !== 'outdated')
            .map(({ message }) => (
              <Callout key={message} tone="warn">
                {message}
              </Callout>
            ))}
          <ReleaseChanges release={proposal} />
        </section>
      )}
    </Loaded>
  );
}

/** The releases before the committee, side by side. */
export const ProposalList = ({ motion }: MotionProps) => (
  <div className={cn('grid items-start gap-5 empty:hidden', motion.proposals.length > 1 && 'md:grid-cols-2')}>
    {motion.proposals.map((proposal) => (
      <Proposal key={proposal.id} motion={motion} proposal={proposal} />
    ))}
  </div>
);

function newVersions(motion?: MotionOutput) {
  const changes = motion?.kind === 'admission' ? motion.proposals[0]?.changes : undefined;
  return changes?.flatMap(({ kind, id, to }) => (kind === 'prompt' && to ? { id, version: to.fingerprint } : []));
}

/** Why the last motion on this matter failed, and what has changed since. */
export function RevisedMotionCard({
  motion,
  revises,
}: MotionProps & { revises: NonNullable<MotionOutput['revises']> }) {
  const t = useMessages(committeeMessages);
  const before = newVersions(useRead('GET /motions/{id}', { id: revises.id }).data);
  const after = newVersions(motion);
  const versionThen = (id: string) => before?.find((old) => old.id === id)?.version;
  const changed = before && after?.filter(({ id, version }) => version !== versionThen(id));
  return (
    <Card
      title={t.revises(revises.number)}
      actions={
        <LinkButton size="sm" href={hrefTo('/governance/motions', revises.id)}>
          {t.view}
        </LinkButton>
      }
    >
      <p className="wrap-anywhere">{revises.outcome}</p>
      {changed && <p className="border-t pt-3 text-muted">{changed.length ? t.sinceThen : t.sameContent}</p>}
      {changed?.map(({ id, version }) => (
        <PromptDiff key={id} from={versionThen(id)} to={version} />
      ))}
    </Card>
  );
}
