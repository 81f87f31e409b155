import { Activity } from 'lucide-react';
import { useState } from 'react';
import { useRead, useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Badge, Button, Confirm, DataTable, EmptyState, Menu, MenuItem, MenuSeparator, Section } from '../ui';
import { type ModelOutput, providerMessages } from './messages';
import { PriceForm } from './price-form';

export const BREAKER_TONES = { closed: 'ok', half_open: 'warn', open: 'danger' } as const;

function BreakerBadge({ of: { switch: position, breaker } }: { of: ModelOutput }) {
  const t = useMessages(providerMessages);
  const label = { auto: t[breaker.state], open: t.heldOpen, closed: t.heldClosed }[position];
  return (
    <Badge dot tone={position === 'closed' ? 'accent' : BREAKER_TONES[breaker.state]}>
      {label}
    </Badge>
  );
}

function ModelMenu({ of: { model, switch: position }, onPrice }: { of: ModelOutput; onPrice(): void }) {
  const t = useMessages(providerMessages);
  const [asking, setAsking] = useState(false);
  const move = useWrite('PATCH /models/{model}', { onSuccess: () => setAsking(false) });
  const item = (to: ModelOutput['switch'], label: string, onSelect = () => move.mutate({ model, switch: to })) => (
    <MenuItem permission="model:operate" checked={position === to} onSelect={onSelect}>
      {label}
    </MenuItem>
  );
  return (
    <>
      <Menu>
        <MenuItem permission="model:operate" onSelect={onPrice}>
          {t.setPrice}
        </MenuItem>
        <MenuSeparator />
        {item('auto', t.switchAuto)}
        {item('closed', t.switchClosed)}
        {item('open', t.switchOpen, () => setAsking(true))}
      </Menu>
      {asking && (
        <Confirm
          danger
          title={t.offTitle(model)}
          description={t.offHint}
          action={t.switchOpen}
          reason="optional"
          write={move}
          onConfirm={(reason) => move.mutate({ model, switch: 'open', reason: reason || undefined })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function ModelTable() {
  const t = useMessages(providerMessages);
  const format = useFormat();
  const models = useRead('GET /models', {}, { everyMs: 2000 });
  const providers = useRead('GET /providers', { limit: 1000 }).data?.items ?? [];
  const [pricing, setPricing] = useState<{ of?: ModelOutput }>();
  const needsKey = ({ model }: ModelOutput) => providers.some((one) => one.needsKey && model.startsWith(`${one.id}/`));
  return (
    <Section
      title={t.models}
      description={t.modelsHint}
      actions={
        <Button size="sm" permission="model:operate" onClick={() => setPricing({})}>
          {t.setPrice}
        </Button>
      }
    >
      <DataTable
        label={t.models}
        rows={models.data?.items}
        query={models}
        rowKey={({ model }) => model}
        empty={<EmptyState icon={Activity} title={t.noModels} description={t.noModelsHint} />}
        columns={[
          { header: t.model, className: 'wrap-anywhere font-medium', cell: ({ model }) => model },
          {
            header: t.breaker,
            cell: (model) =>
              needsKey(model) ? (
                <Badge dot tone="danger">
                  {t.needsKey}
                </Badge>
              ) : (
                <BreakerBadge of={model} />
              ),
          },
          {
            header: t.recent,
            from: 'md',
            className: 'text-muted tabular-nums',
            cell: ({ breaker: { calls, failures } }) =>
              calls ? t.failedOf(format.number(failures), format.number(calls)) : t.noCalls,
          },
          {
            header: t.price,
            from: 'sm',
            align: 'right',
            className: 'tabular-nums',
            cell: (of) =>
              of.price ? (
                `${of.price.input} / ${of.price.output}`
              ) : (
                <Button
                  size="sm"
                  variant="ghost"
                  className="-mr-2"
                  permission="model:operate"
                  tooltip={t.setPrice}
                  onClick={() => setPricing({ of })}
                >
                  {t.noPrice}
                </Button>
              ),
          },
          {
            header: '',
            align: 'right',
            className: 'w-12',
            cell: (of) => <ModelMenu of={of} onPrice={() => setPricing({ of })} />,
          },
        ]}
      />

      {pricing && <PriceForm of={pricing.of} onClose={() => setPricing(undefined)} />}
    </Section>
  );
}
