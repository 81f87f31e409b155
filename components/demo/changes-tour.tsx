import { ArrowDown } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { hrefTo, useRead } from '../api';
import { showSandboxChanges } from '../behaviour/sandbox-changes';
import { useMessages } from '../i18n';
import { ReleaseButton } from '../releases/release-button';
import { Button } from '../ui';
import { GuideLoading, GuideStep, POLLING, type TourProps, useGuideActions } from './guide';
import { CHANGES_STAGES, demoMessages } from './messages';

/** Whether a ratio, however it was made, is about the line in the new scripts. */
const SEES_THE_LINE = /店长|微信|manager|whatsapp/i;

/** How far the visitor has come, read from the install itself. */
function useProgress(prompt: string) {
  const listed = useRead('GET /releases', { prompt, environment: 'production' }, POLLING);
  const definitions = useRead('GET /ratio-definitions', {}, POLLING).data?.items;
  const releases = listed.data?.items;
  if (!releases || !definitions) return;

  const [release] = releases.slice(0, -1);
  const watch = definitions.find(
    ({ words, when, prompts = [prompt], worse }) =>
      prompts.includes(prompt) && worse === 'up' && SEES_THE_LINE.test(String([words, when])),
  );
  function stage() {
    if (release?.state === 'review')
      return ['sandbox', 'wait'].includes(release.next?.step ?? '') ? 'test' : watch ? 'sign' : 'notice';
    if (release?.state === 'rolled_back' && release.verdict?.do === 'rollback') return 'finished';
    if (!release?.startedAt || release.endedAt) return 'again';
    return release.state === 'canary' && watch && watch.since <= release.startedAt ? 'canary' : 'unwatched';
  }
  return { stage: stage(), release, watch } as const;
}

export function ChangesTour({ shop: { salesPrompt: prompt }, accounts }: TourProps) {
  const t = useMessages(demoMessages);
  const progress = useProgress(prompt);
  const { link, toChart, toRelease, asEditor, asNext } = useGuideActions(accounts, prompt, progress?.release);
  const reached = progress?.stage;
  const before = useRef(reached);
  // The ratio is made far down the page, where the guide is out of sight.
  useEffect(() => {
    if (before.current === 'notice' && reached === 'sign') window.scrollTo({ top: 0, behavior: 'smooth' });
    before.current = reached;
  }, [reached]);
  if (!progress) return <GuideLoading />;

  const { stage, release, watch } = progress;
  const toFinding = (
    <Button onClick={showSandboxChanges}>
      {t.toFinding}
      <ArrowDown />
    </Button>
  );
  const step = {
    test: { hint: t.testHint, action: asEditor || toRelease },
    notice: { hint: t.noticeHint, action: asEditor || toRelease || toFinding },
    sign: { hint: t.slipHint(release?.next?.message ?? ''), action: asNext || toRelease },
    canary: { hint: t.watchHint(release?.percent ?? 0), action: toRelease || toChart },
    finished: {
      title: t.caught,
      hint: release?.verdict?.message ?? '',
      action: watch && link(hrefTo('/ratios/own', watch.id), t.toChart),
    },
    unwatched: { title: t.unwatched, hint: t.unwatchedHint, action: asEditor || toRelease },
    again: { title: t.again, hint: t.againHint, action: asEditor || <ReleaseButton prompt={prompt} /> },
  }[stage];
  return <GuideStep stages={CHANGES_STAGES} stage={stage} title="" {...step} />;
}
