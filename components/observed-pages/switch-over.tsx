import { useState } from 'react';
import { FRESH, hrefTo, type Output, useRead } from '../api';
import { useMessages } from '../i18n';
import { ServingBadges } from '../prompts/serving';
import { releaseMessages } from '../releases/messages';
import { ReleaseButton } from '../releases/release-button';
import { ReleaseStateBadge } from '../releases/state-badge';
import { Callout, Card, CopyButton, LinkButton, Loaded, Segmented, Select, Steps, TextDiff } from '../ui';
import { FirstCalls, useFirstCalls } from './first-calls';
import { observedMessages } from './messages';
import { changeOf, LANGUAGES, type Language } from './snippets';

type Proof = Output<'GET /observed-prompts/{id}/proof'>;

function ProofView({ turns }: Proof) {
  const t = useMessages(observedMessages);
  const [chosen, setChosen] = useState('');
  const differing = turns.filter(({ same }) => !same);
  const shown = differing.find(({ requestId }) => requestId === chosen) ?? differing[0];
  if (!shown)
    return (
      <Callout tone="ok" title={t.allSame(turns.length)}>
        {t.allSameHint}
      </Callout>
    );
  const options = differing.map(({ requestId, question }, at) => ({
    value: requestId,
    label: `${at + 1}. ${question.slice(0, 30).toWellFormed()}`,
  }));
  return (
    <>
      <Callout tone="warn" title={t.someDiffer(differing.length, turns.length)}>
        {t.someDifferHint}
      </Callout>
      {options.length > 1 && (
        <Select className="self-start" label={t.turn} value={shown.requestId} onValue={setChosen} options={options} />
      )}
      <TextDiff key={shown.requestId} before={shown.before ?? ''} after={shown.after ?? ''} />
    </>
  );
}

function AppChange({ proof }: { proof: Proof }) {
  const t = useMessages(observedMessages);
  const [language, setLanguage] = useState<Language>('Node.js');
  const { before, after } = changeOf(proof, language, t);
  return (
    <>
      <div className="flex items-center justify-between gap-2">
        <Segmented
          label={t.language}
          value={language}
          onValue={setLanguage}
          options={LANGUAGES.map((value) => ({ value, label: value }))}
        />
        <CopyButton text={after} />
      </div>
      <TextDiff mono before={before} after={after} />
    </>
  );
}

/** Opens a release, or leads to the one that is open. Nothing if what is saved is live. */
function ReleaseAction({ prompt, environment, isLive }: { prompt: string; environment: string; isLive: boolean }) {
  const t = useMessages(releaseMessages);
  const { data } = useRead('GET /behind', { prompt, environment }, FRESH);
  const behind = data?.items.find((item) => item.prompt === prompt);
  const variant = isLive ? undefined : 'primary';
  if (!data || (isLive && !behind)) return null;
  if (!behind?.pending) return <ReleaseButton {...{ prompt, environment, variant }} />;
  return (
    <>
      <LinkButton variant={variant} href={hrefTo('/releases', behind.pending.id)}>
        {t.seeRelease(behind.pending.number)}
      </LinkButton>
      <ReleaseStateBadge {...behind.pending} />
    </>
  );
}

const DETAIL = 'mt-2 flex min-w-0 flex-col gap-2.5 text-ink';

/** What is left to do after adoption. */
export function SwitchOver({ id, prompt }: { id: string; prompt: string }) {
  const t = useMessages(observedMessages);
  const query = useRead('GET /observed-prompts/{id}/proof', { id });
  const serving = useRead('GET /prompts/{id}', { id: prompt }, FRESH).data?.serving ?? [];
  const environment = query.data?.environment;
  const isLive = serving.some((served) => served.environment === environment);
  const calls = useFirstCalls(prompt, environment, isLive);
  const isProved = query.data?.turns.every(({ same }) => same);
  const open = <LinkButton href={hrefTo('/prompts', prompt)}>{t.openPrompt}</LinkButton>;
  return (
    <Card title={t.nextSteps} description={!calls.isAnswered && t.nextStepsHint} actions={open} className="gap-4">
      <Loaded query={query}>
        {(proof) => (
          <Steps
            vertical
            steps={[
              {
                label: t.proofStep,
                state: isLive || isProved ? 'done' : 'current',
                detail: (
                  <div className={DETAIL}>
                    <ProofView {...proof} />
                  </div>
                ),
              },
              {
                label: t.releaseStep,
                state: isLive ? 'done' : isProved ? 'current' : 'todo',
                detail: (
                  <>
                    {t.releaseHint}
                    <div className="mt-2 flex flex-wrap items-center gap-2 text-ink">
                      <ReleaseAction prompt={prompt} environment={proof.environment} isLive={isLive} />
                      <ServingBadges serving={serving} />
                    </div>
                  </>
                ),
              },
              {
                label: t.changeStep,
                state: calls.isAnswered ? 'done' : calls.failed ? 'failed' : isLive ? 'current' : 'todo',
                detail: (
                  <>
                    {t.changeHint}
                    <div className={DETAIL}>
                      <AppChange proof={proof} />
                      <p className="text-muted">{t.sendUser}</p>
                      <FirstCalls {...calls} />
                    </div>
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
