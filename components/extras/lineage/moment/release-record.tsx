import { hrefTo, useRead } from '@/components/api';
import { SandboxChanges } from '@/components/behaviour/sandbox-changes';
import { useMessages } from '@/components/i18n';
import { ReleaseChanges } from '@/components/releases/changes';
import { ReleaseHistory } from '@/components/releases/history';
import { SignaturesCard } from '@/components/releases/signatures';
import { SandboxFindings } from '@/components/sandbox/findings';
import { ExtraSlot } from '@/components/slots';
import { Card, LinkButton, Loaded } from '@/components/ui';
import type { Pin } from '@/lib/domain/release/changes';
import { WriteUpButton } from '../case-book/write-up-dialog';
import { lineageMessages } from '../messages';
import { momentMessages } from './messages';

/** A release as the record has it: what it held and changed, how it tested, and who agreed. */
export function ReleaseRecord({ id, contents = [] }: { id: string; contents?: Pin[] }) {
  const [t, m] = [useMessages(lineageMessages), useMessages(momentMessages)];
  return (
    <Loaded query={useRead('GET /releases/{id}', { id })}>
      {(release) => (
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_18rem]">
          <div className="flex min-w-0 flex-col gap-4">
            <SandboxChanges release={release} forRecord />
            <Card title={m.report} description={!release.sandbox.report && m.noReport}>
              {release.sandbox.report && (
                <SandboxFindings id={id} fingerprint={release.sandbox.report.fingerprint} replies={3} />
              )}
            </Card>
            {/* Last, since a first release lists every row of its corpora. */}
            <ReleaseChanges release={release} />
          </div>
          <div className="flex min-w-0 flex-col gap-4 max-lg:order-first">
            <Card
              title={m.bundle}
              description={[m.openedBy(release.openedBy.name), release.note].filter(Boolean).join(' · ')}
            >
              <ul className="flex flex-col gap-1">
                {contents.map((pin) => (
                  <li key={`${pin.kind}:${pin.id}`} className="flex items-baseline gap-2">
                    <span className="shrink-0 text-muted">{t[pin.kind]}</span>
                    <span className="flex-1 truncate">{pin.id}</span>
                    <span className="shrink-0 text-faint text-xs">{t.revision(pin.revision)}</span>
                  </li>
                ))}
              </ul>
              <div className="flex flex-wrap gap-2">
                <LinkButton size="sm" href={hrefTo('/releases', id)}>
                  {t.release(release.number)}
                </LinkButton>
                <WriteUpButton size="sm" release={id} />
              </div>
            </Card>
            {release.motions.map((motion) => (
              <ExtraSlot of="MotionRecord" key={motion.id} id={motion.id} />
            ))}
            <SignaturesCard release={release} />
            <ReleaseHistory release={release} />
          </div>
        </div>
      )}
    </Loaded>
  );
}
