import { FRESH, useMay, useRead } from '../api';
import { useMessages } from '../i18n';
import type { SavedDefinition } from '../known-ratios/use-ratios';
import { turnsHref } from '../ratios/scope';
import { Card, LinkButton, Loaded } from '../ui';
import { Matches } from './matches';
import { previewMessages } from './messages';
import { ForReadersOfTurns, Preview } from './preview';

const MONTH = 30 * 1440;

function JudgedMatches({ id }: { id: string }) {
  const t = useMessages(previewMessages);
  return (
    <Loaded query={useRead('GET /turns', { ratio: id, minutes: MONTH, limit: 20 }, FRESH)}>
      {({ items }) => (items.length ? <Matches items={items} /> : <p className="text-muted">{t.noMatches}</p>)}
    </Loaded>
  );
}

export function RecentMatches({ definition }: { definition: SavedDefinition }) {
  const t = useMessages(previewMessages);
  const { id, judge, prompts, words, in: place, when, event, score } = definition;
  const all = useMay('conversation:read') && (
    <LinkButton size="sm" href={turnsHref({ ratio: id, minutes: MONTH })}>
      {t.seeAll}
    </LinkButton>
  );
  return (
    <Card title={t.recentMatches} actions={all} className="overflow-hidden">
      <ForReadersOfTurns>
        {judge ? (
          <JudgedMatches id={id} />
        ) : (
          <Preview counted={{ words, in: place, when, event, score }} prompts={prompts} />
        )}
      </ForReadersOfTurns>
    </Card>
  );
}
