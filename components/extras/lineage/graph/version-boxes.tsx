import { GitCommitVertical, History, Scale, Sparkles } from 'lucide-react';
import Link from 'next/link';
import { hrefTo } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { ReleaseStateBadge } from '@/components/releases/state-badge';
import { onDemand } from '@/components/slots';
import { Badge, LinkButton, SideSheet } from '@/components/ui';
import { governanceHref } from '../links';
import { lineageMessages } from '../messages';
import { BOX } from './canvas';
import { graphMessages } from './messages';
import type { LineageReleaseOutput, LineageRevisionOutput } from './rows';

// It brings the YAML parser, which the graph should not wait for.
const RevisionDiff = onDemand(async () => (await import('@/components/prompts/prompt-diff')).RevisionDiff);

type RevisionProps = { prompt: string; revision: LineageRevisionOutput };

export function RevisionSheet({ prompt, revision, onClose }: RevisionProps & { onClose(): void }) {
  const [t, g, format] = [useMessages(lineageMessages), useMessages(graphMessages), useFormat()];
  const { number, parent, author, createdAt, note, variant } = revision;
  return (
    <SideSheet
      size="lg"
      title={`${prompt} · ${t.revision(number)}`}
      description={[author, format.dateTime(createdAt), note ?? variant?.goal].filter(Boolean).join(' · ')}
      footer={
        <LinkButton icon={Scale} href={governanceHref({ tab: 'upgrades', prompt, to: String(number) })}>
          {g.compare}
        </LinkButton>
      }
      onClose={onClose}
    >
      <RevisionDiff id={prompt} from={parent ?? 0} to={number} />
    </SideSheet>
  );
}

export function RevisionBox({ revision, onOpen }: { revision: LineageRevisionOutput; onOpen(): void }) {
  const [t, g, format] = [useMessages(lineageMessages), useMessages(graphMessages), useFormat()];
  const { number, restores, variant, author, note, createdAt } = revision;
  const Icon = restores ? History : variant ? Sparkles : GitCommitVertical;
  return (
    <button type="button" className={BOX} onClick={onOpen}>
      <Icon className="shrink-0 text-muted" />
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-2 font-medium">
          {t.revision(number)}
          {restores && <Badge tone="warn">{g.restores(restores)}</Badge>}
          {variant && <Badge tone="accent">{g.variantOf(variant.of)}</Badge>}
        </span>
        <span className="block truncate text-faint text-xs">
          {[author, format.relative(createdAt), note].filter(Boolean).join(' · ')}
        </span>
      </span>
    </button>
  );
}

export function ReleaseBox({ release }: { release: LineageReleaseOutput }) {
  const [t, format, locale] = [useMessages(lineageMessages), useFormat(), useLocale()];
  return (
    <Link prefetch={false} href={hrefTo('/releases', release.id)} className={BOX}>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{t.release(release.number)}</span>
        <span className="block truncate text-faint text-xs">
          {environmentName(release.environment, locale)} · {format.relative(release.openedAt)}
        </span>
      </span>
      <ReleaseStateBadge {...release} />
    </Link>
  );
}
