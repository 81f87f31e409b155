import { MessagesSquare, Printer } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, useMay } from '../api';
import { SandboxChanges } from '../behaviour/sandbox-changes';
import { useMessages } from '../i18n';
import type { ReleaseProps } from '../releases/types';
import { Button, Card, LinkButton } from '../ui';
import { CommentList } from './comments';
import { SandboxFindings } from './findings';
import { sandboxMessages } from './messages';
import { OwnQuestions } from './own-questions';
import { RunDialog, RunEstimate, RunProgress } from './run-controls';

export function SandboxReportView({ release }: ReleaseProps) {
  const t = useMessages(sandboxMessages);
  const [open, setOpen] = useState<'run' | 'questions'>();
  const mayRun = useMay('release:run');
  const { id, sandbox } = release;
  const { report, running, cancelled } = sandbox;
  const inReview = release.state === 'review';
  const asking = { release, onClose: () => setOpen(undefined) };
  const actions = (
    <>
      {inReview && (
        <Button size="sm" icon={MessagesSquare} permission="playground:run" onClick={() => setOpen('questions')}>
          {t.tryOwn}
        </Button>
      )}
      {report && (
        <LinkButton size="sm" icon={Printer} href={hrefTo('/reports', id)}>
          {t.print}
        </LinkButton>
      )}
      {inReview && !running && (
        <Button size="sm" permission="release:run" onClick={() => setOpen('run')}>
          {report ? t.runAgain : t.run}
        </Button>
      )}
    </>
  );
  return (
    <>
      {(report || inReview) && (
        <Card title={t.title} description={!report && t.notRun} actions={actions}>
          {inReview && <RunProgress release={release} />}
          {mayRun && !report && !running && !cancelled && <RunEstimate id={id} />}
          <SandboxChanges release={release} />
          {report && <SandboxFindings id={id} fingerprint={report.fingerprint} replies={3} />}
        </Card>
      )}
      <CommentList release={release} />
      {open === 'run' && <RunDialog {...asking} />}
      {open === 'questions' && <OwnQuestions {...asking} />}
    </>
  );
}
