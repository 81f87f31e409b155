import { useEffect, useRef } from 'react';
import { useRead } from '../api';
import { useMessages } from '../i18n';
import type { ReleaseProps } from '../releases/types';
import { Button, Callout, Section } from '../ui';
import { ChangeList, Compared } from './change-list';
import { behaviourMessages } from './messages';

const ANCHOR = 'what-changed';

export const showSandboxChanges = () => document.getElementById(ANCHOR)?.scrollIntoView({ behavior: 'smooth' });

type Props = ReleaseProps & { forRecord?: boolean };

/** Nothing is read where there is no report, or it had nothing live to compare with. */
export function useSandboxChanges({ release: { id, sandbox }, forRecord }: Props) {
  const fingerprint = sandbox.report?.baseline ? sandbox.report.fingerprint : undefined;
  const input = { id, casesOnly: forRecord };
  const query = useRead('GET /releases/{id}/behaviour-changes', input, { enabled: !!fingerprint });
  const { refetch } = query;
  const read = useRef(fingerprint);
  useEffect(() => {
    if (fingerprint && read.current && fingerprint !== read.current) refetch();
    read.current = fingerprint;
  }, [fingerprint, refetch]);
  return fingerprint ? query : undefined;
}

/** The top of a sandbox report. */
export function SandboxChanges({ release, forRecord }: Props) {
  const t = useMessages(behaviourMessages);
  const query = useSandboxChanges({ release, forRecord });
  if (!query) return null;
  const place = { forRecord, names: { live: t.live, candidate: t.candidate } };
  const tooFew = <Callout title={query.data?.liveTotal ? t.noneFound : t.tooFew}>{t.fewPairs}</Callout>;
  return (
    <div id={ANCHOR} className="mb-1 scroll-mt-20 border-b pb-4">
      <Section title={t.title} description={query.data && t.ofPairs(query.data.liveTotal)}>
        <Compared query={query}>{(changes) => <ChangeList changes={changes} place={place} tooFew={tooFew} />}</Compared>
      </Section>
    </div>
  );
}

/** The sentences alone, where a signer sees them before scrolling to the report. */
export function SandboxChangesNote({ release, inDialog }: ReleaseProps & { inDialog?: boolean }) {
  const t = useMessages(behaviourMessages);
  const { items = [], withheld = 0 } = useSandboxChanges({ release })?.data ?? {};
  if (!items.length && !withheld) return null;
  const show = (
    <Button size="sm" onClick={showSandboxChanges}>
      {t.seeExamples}
    </Button>
  );
  return (
    <Callout tone={inDialog ? 'neutral' : 'accent'} title={t.summary} action={!inDialog && items.length > 0 && show}>
      <ul className="wrap-anywhere list-disc pl-4">
        {items.map(({ sentence }) => (
          <li key={sentence}>{sentence}</li>
        ))}
        {withheld > 0 && <li>{t.withheld(withheld)}</li>}
      </ul>
    </Callout>
  );
}
