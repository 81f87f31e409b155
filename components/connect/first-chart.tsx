import { useState } from 'react';
import { numberOfObserved } from '@/lib/domain/observed/ids';
import { hrefTo, type Item, useRead } from '../api';
import { useMessages } from '../i18n';
import { PRACTICE_MODEL } from '../prompts/starters';
import { providerMessages } from '../providers/messages';
import { PriceForm } from '../providers/price-form';
import { RatioCharts } from '../ratios/ratio-charts';
import { Button, Callout, LinkButton, Section } from '../ui';
import { connectMessages } from './messages';

const FIRST_RATIOS = ['emoji', 'repeat', 'latency'] as const;

function MissingPrice({ model }: { model: string }) {
  const t = useMessages(connectMessages);
  const { setPrice } = useMessages(providerMessages);
  const [isOpen, setOpen] = useState(false);
  const models = useRead('GET /models', {}).data?.items;
  if (!models || models.some((one) => one.model === model && one.price)) return null;
  const action = (
    <Button size="sm" permission="model:operate" onClick={() => setOpen(true)}>
      {setPrice}
    </Button>
  );
  return (
    <>
      <Callout action={action}>{t.noPrice(model)}</Callout>
      {isOpen && <PriceForm of={{ model, price: null }} onClose={() => setOpen(false)} />}
    </>
  );
}

/** Where both ways end: the ratios of the traffic that this turn belongs to, and what to do next. */
export function FirstChart({ turn: { environment, prompt, bundle, model, startedAt } }: { turn: Item<'GET /turns'> }) {
  const t = useMessages(connectMessages);
  const scope: Record<string, string> = bundle ? { environment, prompt } : { environment, model };
  const minutes = Date.now() - Date.parse(startedAt) < 3_600_000 ? 60 : 1440;
  return (
    <Section
      title={t.firstChart}
      description={t.firstChartHint}
      actions={
        <LinkButton href={`/ratios?${new URLSearchParams({ ...scope, minutes: String(minutes) })}`}>
          {t.allRatios}
        </LinkButton>
      }
    >
      <RatioCharts {...scope} minutes={minutes} only={FIRST_RATIOS} />
      {numberOfObserved(prompt) && (
        <Callout
          tone="accent"
          title={t.adopt}
          link={{ href: hrefTo('/observed-prompts', prompt), label: t.toAdoption }}
        >
          {t.adoptHint}
        </Callout>
      )}
      {model && model !== PRACTICE_MODEL && <MissingPrice key={model} model={model} />}
    </Section>
  );
}
