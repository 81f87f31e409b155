import { useEffect, useRef, useState } from 'react';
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

function AdoptNext({ id }: { id: string }) {
  const t = useMessages(connectMessages);
  const group = useRead('GET /observed-prompts/{id}', { id }).data;
  if (group?.adoptedAs) return null;
  const action = (
    <LinkButton variant="primary" href={hrefTo('/observed-prompts', id)}>
      {t.toAdoption}
    </LinkButton>
  );
  return (
    <Callout tone="accent" title={t.adopt} action={action}>
      {t.adoptHint}
    </Callout>
  );
}

/** `reveal` is for somebody who is waiting for it, a screen or two further up. */
type Props = { turn: Item<'GET /turns'>; reveal?: boolean };

/** Where both ways end: the ratios of the traffic that this turn belongs to, and what to do next. */
export function FirstChart({ turn: { environment, prompt, bundle, model, startedAt }, reveal }: Props) {
  const charts = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reveal) charts.current?.scrollIntoView({ block: 'center' });
  }, [reveal]);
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
      <div ref={charts} className="min-h-80">
        <RatioCharts {...scope} minutes={minutes} only={FIRST_RATIOS} by={bundle ? 'arm' : 'model'} />
      </div>
      {numberOfObserved(prompt) && <AdoptNext id={prompt} />}
      {model && model !== PRACTICE_MODEL && <MissingPrice key={model} model={model} />}
    </Section>
  );
}
