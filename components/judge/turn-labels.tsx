import Link from 'next/link';
import { useRead } from '../api';
import { useMessages } from '../i18n';
import { ownRatioHref, useDefinitions } from '../known-ratios/use-ratios';
import { Card } from '../ui';
import { VerdictView } from './exchange-view';
import { LabelChoice } from './label-choice';
import { MakeCase } from './make-case';
import { judgeMessages } from './messages';

/** The judge's verdicts on a turn that somebody has opened, and their own labels. */
export function TurnLabels({ requestId, prompt }: { requestId: string; prompt: string }) {
  const t = useMessages(judgeMessages);
  const enabled = !!useDefinitions()?.some(({ judge }) => judge);
  const { data } = useRead('GET /judge/turns/{requestId}', { requestId }, { enabled, everyMs: 10_000 });
  if (!data?.items.length) return null;
  return (
    <Card title={t.judge}>
      {data.items.map(({ id, number, sentence, label, judged, reason }) => (
        <div key={id} className="flex flex-col items-start gap-2">
          <Link href={ownRatioHref(id)} className="link wrap-anywhere line-clamp-3">
            {sentence}
          </Link>
          <VerdictView judged={judged} reason={reason} none={t.notJudged} />
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
            <LabelChoice {...{ id, number, requestId, label }} />
            {label !== null && data.turn && <MakeCase id={id} turn={{ ...data.turn, prompt }} label={label} />}
          </div>
        </div>
      ))}
      <p className="text-faint text-xs">{t.pickedHint}</p>
    </Card>
  );
}
