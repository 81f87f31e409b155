import { Ban, ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, useRead } from '../api';
import { CorpusDiff } from '../corpora/corpus-diff';
import { useMessages } from '../i18n';
import { PromptDiff } from '../prompts/prompt-diff';
import { Badge, Card, ConfirmWrite, cn, Menu, MenuItem, PersonView } from '../ui';
import { releaseMessages } from './messages';
import { stepMessages } from './step-messages';
import type { ReleaseOutput } from './types';

type Change = ReleaseOutput['changes'][number];

/** With many changes, the rest wait for a click. */
const OPEN_AT_FIRST = 4;

function Withdraw({ id, fingerprint }: { id: string; fingerprint: string }) {
  const t = useMessages(stepMessages);
  const [withdrawal] = useRead('GET /withdrawals', { fingerprint }).data?.items ?? [];
  if (withdrawal) {
    return (
      <span title={withdrawal.reason} className="flex h-7 items-center">
        <Badge tone="danger">{t.withdrawn}</Badge>
      </span>
    );
  }
  const withdraw = (close: () => void) => (
    <ConfirmWrite
      route="POST /versions/{fingerprint}/withdraw"
      input={{ fingerprint }}
      danger
      title={t.withdrawTitle(id)}
      description={t.withdrawHint}
      action={t.withdraw}
      reason="required"
      success={t.withdrawn}
      onClose={close}
    />
  );
  return (
    <Menu>
      <MenuItem danger icon={Ban} permission="version:withdraw" dialog={withdraw}>
        {t.withdraw}
      </MenuItem>
    </Menu>
  );
}

function Difference({ kind, id, from, to }: Change) {
  const t = useMessages(releaseMessages);
  if (!to) return null;
  if (kind === 'prompt') return <PromptDiff from={from?.fingerprint} to={to.fingerprint} />;
  if (kind === 'corpus') return <CorpusDiff corpus={id} from={from?.revision} to={to.revision} />;
  return <p className="text-muted">{t.pluginChanged}</p>;
}

function ChangeRow({ change, startsOpen }: { change: Change; startsOpen: boolean }) {
  const t = useMessages(releaseMessages);
  const [open, setOpen] = useState(startsOpen);
  const { kind, id, from, to, authors } = change;
  return (
    <li className="flex flex-col gap-3 px-4 py-3">
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">
          <button
            type="button"
            aria-expanded={open}
            disabled={!to}
            onClick={() => setOpen(!open)}
            className="-ml-1 flex min-h-7 min-w-0 items-center gap-1.5"
          >
            <ChevronRight className={cn('text-faint transition-transform', open && 'rotate-90', !to && 'invisible')} />
            <span className="shrink-0 text-muted">{t[kind]}</span>
            <span className="truncate font-medium">{id}</span>
          </button>
          {!from && <Badge tone="ok">{t.added}</Badge>}
          {!to && <Badge>{t.dropped}</Badge>}
          {change.rolledBackBefore && <Badge tone="danger">{t.rolledBackBefore}</Badge>}
          <span className="flex min-w-0 flex-wrap gap-x-3 text-muted text-xs sm:ml-auto">
            {authors.map((author) => (
              <span key={author.id} className="flex min-w-0 items-center gap-1">
                <PersonView name={author.name} /> · {t.edits(author.edits)}
              </span>
            ))}
          </span>
        </div>
        {to && <Withdraw id={id} fingerprint={to.fingerprint} />}
      </div>
      {open && <Difference {...change} />}
    </li>
  );
}

export function ReleaseChanges({
  release: { changes, baseline },
}: {
  release: Pick<ReleaseOutput, 'changes' | 'baseline'>;
}) {
  const t = useMessages(releaseMessages);
  const comparison = baseline && (
    <Link href={hrefTo('/releases', baseline.id)} className="hover:underline">
      {t.comparedWith(baseline.number)}
    </Link>
  );
  return (
    <Card flush title={t.changes} description={comparison ?? t.firstRelease}>
      {!changes.length && <p className="p-4 text-muted">{t.noChanges}</p>}
      <ul className="divide-y">
        {changes.map((change, index) => (
          <ChangeRow
            key={`${change.kind}:${change.id}`}
            change={change}
            startsOpen={!!change.to && index < OPEN_AT_FIRST}
          />
        ))}
      </ul>
    </Card>
  );
}
