import { useState } from 'react';
import { type Plan, type PlanChoice, PlanKind } from '@/lib/domain/release/plan';
import { type Output, useBase, useRead, useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Badge, Button, Callout, Card, Checkbox, FormDialog, FormField, Loaded, RadioCards, TextInput } from '../ui';
import { DurationSelect } from '../ui/duration-select';
import { planMessages } from './plan-messages';
import type { ReleaseDialogProps, ReleaseProps } from './types';

type Plans = Output<'GET /releases/{id}/plans'>;

const ERROR_MARGIN = 0.01;
const STEPS_NAMED = 5;

function usePlanWords() {
  const t = useMessages(planMessages);
  const format = useFormat();
  return {
    describe({ kind, steps, every }: Plan) {
      const all = steps.map(({ percent }) => `${percent}%`);
      const path = (all.length > STEPS_NAMED ? [...all.slice(0, 3), '…', all.at(-1)] : all).join(' → ');
      const [split, each] = [steps[0]?.percent ?? 0, format.duration(every)];
      const stepped = t.stepsHint(path, each);
      return {
        standard: stepped,
        gradual: stepped,
        quiet: t.quietHint,
        watch: t.watchHint(split, each),
        ab: t.abHint(split),
        direct: t.directHint,
      }[kind];
    },
    forecast({ kind, likelyMs, likelyToEnd }: Plans['plans'][number]) {
      if (kind === 'ab' || kind === 'direct' || kind === 'watch') return;
      return likelyToEnd ? (
        <span className="block text-faint text-xs">{t.likely(format.duration(likelyMs ?? 0))}</span>
      ) : (
        <span className="block text-warn text-xs">{t.unlikely}</span>
      );
    },
    traffic({ unitsPerHour, underAnHour, provableMargins }: Plans) {
      if (!provableMargins) return t.noTraffic;
      if (underAnHour) return t.young(format.number(unitsPerHour));
      const limit =
        provableMargins > 1 ? ` ${t.provable(format.percent(Math.min(1, provableMargins * ERROR_MARGIN)))}` : '';
      return t.traffic(format.compact(Math.max(0.1, unitsPerHour))) + limit;
    },
  };
}

function PlanDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(planMessages);
  const words = usePlanWords();
  const [choice, setChoice] = useState<PlanChoice>({ ...release.choice, kind: release.plan.kind });
  const [split, setSplit] = useState(String(choice.percent ?? 50));
  const { id } = release;
  const { kind, by } = choice;
  const plans = useRead('GET /releases/{id}/plans', { id, by }, { keepPrevious: true });
  const unset = { kind: undefined, percent: undefined, duration: undefined, by: undefined };
  const base = useBase({ ...unset, ...release.choice });
  const show = (value: unknown) => (PlanKind.safeParse(value).success ? t[value as PlanKind] : undefined);
  const write = useWrite('PUT /releases/{id}/plan', {
    quiet: true,
    labels: { ...t, kind: t.plan, percent: t.split, by: t.byConversation },
    show,
    onSuccess: onClose,
  });
  const isSplit = kind === 'ab' || kind === 'watch';
  const save = () => write.mutate({ id, base, ...unset, ...choice, percent: isSplit ? Number(split) : undefined });
  return (
    <FormDialog
      size="lg"
      title={t.plan}
      description={t.voids}
      action={t.save}
      write={write}
      onSubmit={save}
      onClose={onClose}
    >
      <Loaded query={plans}>
        {(found) => (
          <>
            <Callout>{words.traffic(found)}</Callout>
            <RadioCards
              label={t.plan}
              value={kind}
              onValue={(picked) => setChoice({ ...choice, kind: picked })}
              className="sm:grid-flow-row sm:grid-cols-2"
              options={found.plans.map((plan) => ({
                value: plan.kind,
                label: (
                  <span className="flex items-center gap-2">
                    {t[plan.kind]}
                    {plan.kind === found.suggested.kind && <Badge tone="accent">{t.suggested}</Badge>}
                  </span>
                ),
                hint: (
                  <>
                    {words.describe(plan)}
                    {words.forecast(plan)}
                  </>
                ),
              }))}
            />
            {isSplit && (
              <div className="grid gap-3 sm:grid-cols-2">
                <FormField label={t.split}>
                  <TextInput type="number" required min={1} max={99} value={split} onValue={setSplit} />
                </FormField>
                {kind === 'watch' && (
                  <FormField label={t.duration}>
                    <DurationSelect
                      usual={['1h', '4h', '12h', '1d', '3d', '7d']}
                      value={choice.duration ?? `${found.plans.find((plan) => plan.kind === kind)?.every}ms`}
                      onValue={(duration) => setChoice({ ...choice, duration })}
                    />
                  </FormField>
                )}
              </div>
            )}
          </>
        )}
      </Loaded>
      {kind !== 'direct' && (
        <Checkbox
          label={t.byConversation}
          hint={t.byConversationHint}
          checked={by === 'conversation'}
          onValue={(checked) => setChoice({ ...choice, by: checked ? 'conversation' : 'user' })}
        />
      )}
    </FormDialog>
  );
}

export function PlanCard({ release }: ReleaseProps) {
  const t = useMessages(planMessages);
  const words = usePlanWords();
  const [choosing, setChoosing] = useState(false);
  const { id, plan, baseline, state } = release;
  const isOpen = state === 'review' && !!baseline;
  const found = useRead('GET /releases/{id}/plans', { id }, { enabled: isOpen }).data;
  const chosen = isOpen && plan.kind !== 'direct' && found?.plans.find(({ kind }) => kind === plan.kind);
  return (
    <Card
      title={t.plan}
      actions={
        isOpen && (
          <Button size="sm" permission="release:run" onClick={() => setChoosing(true)}>
            {t.change}
          </Button>
        )
      }
    >
      <div className="flex flex-col gap-1">
        <p className="font-medium">{t[plan.kind]}</p>
        <p className="text-muted">{baseline ? words.describe(plan) : t.firstHint}</p>
        {chosen && found && (
          <>
            <p className="text-faint text-xs">{words.traffic(found)}</p>
            {words.forecast(chosen)}
          </>
        )}
      </div>
      {choosing && <PlanDialog release={release} onClose={() => setChoosing(false)} />}
    </Card>
  );
}
