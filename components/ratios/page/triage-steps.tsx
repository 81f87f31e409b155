import { Check, CircleHelp, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import { hrefTo, type Output } from '@/components/api';
import { CorpusDiff } from '@/components/corpora/corpus-diff';
import { useLocale, useMessages } from '@/components/i18n';
import { PromptDiff } from '@/components/prompts/prompt-diff';
import { reasonText } from '@/components/turns/guard-names';
import { Badge, Timeline } from '@/components/ui';
import { ratioMessages } from '../messages';

type Triage = Output<'GET /triage'>;
type Step = Triage['steps'][number];

const VERDICT_STYLES = {
  cause: { tone: 'danger', icon: TriangleAlert },
  possible: { tone: 'warn', icon: CircleHelp },
  clear: { tone: 'ok', icon: Check },
} as const;

/** What a person needs in order to act on a layer that is not clear. */
function LayerEvidence({ layer, triage }: { layer: Step['layer']; triage: Triage }) {
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  if (layer === 'gate')
    return (
      <div className="flex flex-wrap gap-1.5">
        {triage.refusals.map(({ name, count }) => (
          <Badge key={name}>
            {reasonText(name, locale)} × {count}
          </Badge>
        ))}
      </div>
    );
  if (layer === 'prompt')
    return triage.changes.map(
      ({ kind, id, from, to }) => kind === 'prompt' && to && <PromptDiff key={id} from={from} to={to} />,
    );
  if (layer !== 'examples' && layer !== 'serving') return null;
  const showing = triage.corpora.filter(({ showing }) => showing > 0);
  if (showing.length > 0 || layer === 'serving')
    return showing.map(({ corpus }) => (
      <Link key={corpus} href={hrefTo('/corpora', corpus)} className="link self-start">
        {t.openCorpus(corpus)}
      </Link>
    ));
  return triage.changes.map(
    ({ kind, id, from, to }) => kind === 'corpus' && to && <CorpusDiff key={id} corpus={id} from={from} to={to} />,
  );
}

export function TriageSteps({ triage }: { triage: Triage }) {
  const t = useMessages(ratioMessages);
  const items = triage.steps.map(({ layer, question, verdict, evidence }) => ({
    key: layer,
    ...VERDICT_STYLES[verdict],
    title: <span className="font-medium">{question}</span>,
    aside: <Badge tone={verdict === 'clear' ? 'neutral' : VERDICT_STYLES[verdict].tone}>{t[verdict]}</Badge>,
    detail: (
      <div className="flex min-w-0 flex-col gap-1.5">
        {[...evidence.entries()].map(([order, text]) => (
          <p key={order} className={verdict === 'clear' ? 'wrap-anywhere' : 'wrap-anywhere text-ink'}>
            {text}
          </p>
        ))}
        {verdict !== 'clear' && <LayerEvidence layer={layer} triage={triage} />}
      </div>
    ),
  }));
  return <Timeline items={items} />;
}
