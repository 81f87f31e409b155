import { useState } from 'react';
import { type Input, useRead, useWrite } from '../api';
import { useMessages } from '../i18n';
import type { ReleaseDialogProps, ReleaseProps } from '../releases/types';
import { Button, Checkbox, Facts, FormDialog, FormField, Loaded, Progress, Select } from '../ui';
import { useEstimateFacts } from './estimate';
import { sandboxMessages } from './messages';

const choices = (...values: number[]) => values.map((value) => ({ value: String(value), label: String(value) }));

export function RunEstimate(options: Input<'GET /releases/{id}/sandbox/estimate'>) {
  const t = useMessages(sandboxMessages);
  const factsOf = useEstimateFacts();
  const query = useRead('GET /releases/{id}/sandbox/estimate', options, { keepPrevious: true });
  return (
    <Loaded query={query}>
      {({ cases, conversations, skipped, reused, ...estimate }) => {
        const size = cases + conversations ? t.size(cases, conversations) : t.smokeOnly;
        const said = [size, reused > 0 && t.reused(reused), skipped > 0 && t.skipped(skipped)];
        return (
          <Facts
            className="rounded-md bg-subtle p-3"
            items={[[t.questions, said.filter(Boolean).join(' · ')], ...factsOf(estimate)]}
          />
        );
      }}
    </Loaded>
  );
}

export function RunDialog({ release: { id, sandbox }, onClose }: ReleaseDialogProps) {
  const t = useMessages(sandboxMessages);
  const [options, setOptions] = useState({ id, sample: 100, judge: true, reuse: true });
  const [concurrency, setConcurrency] = useState('8');
  const run = useWrite('POST /releases/{id}/sandbox', { quiet: true, onSuccess: onClose });
  return (
    <FormDialog
      title={sandbox.report ? t.runAgain : t.runWith}
      description={sandbox.report && t.voids}
      action={t.run}
      write={run}
      onSubmit={() => run.mutate({ ...options, concurrency: Number(concurrency) })}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <FormField label={t.sample}>
          <Select
            value={String(options.sample)}
            onValue={(sample) => setOptions({ ...options, sample: Number(sample) })}
            options={choices(0, 20, 100, 300, 1000)}
          />
        </FormField>
        <FormField label={t.concurrency} hint={t.concurrencyHint}>
          <Select value={concurrency} onValue={setConcurrency} options={choices(1, 2, 4, 8, 16, 32, 64)} />
        </FormField>
      </div>
      <Checkbox label={t.useJudge} checked={options.judge} onValue={(judge) => setOptions({ ...options, judge })} />
      <Checkbox label={t.reuse} checked={options.reuse} onValue={(reuse) => setOptions({ ...options, reuse })} />
      <RunEstimate {...options} />
    </FormDialog>
  );
}

export function RunProgress({ release: { id, sandbox } }: ReleaseProps) {
  const t = useMessages(sandboxMessages);
  const cancel = useWrite('POST /releases/{id}/sandbox/cancel');
  const resume = useWrite('POST /releases/{id}/sandbox/resume');
  const progress = sandbox.running ?? sandbox.cancelled;
  if (!progress) return null;
  const write = sandbox.running ? cancel : resume;
  const said = (sandbox.running ? t.running : t.cancelled)(progress.done, progress.total);
  return (
    <div className="flex items-center gap-4 rounded-md bg-subtle p-3">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p className="tabular-nums">{said}</p>
        <Progress
          label={t.title}
          value={progress.done / progress.total}
          tone={sandbox.running ? 'accent' : 'neutral'}
        />
      </div>
      <Button size="sm" permission="release:run" loading={write.isPending} onClick={() => write.mutate({ id })}>
        {sandbox.running ? t.cancel : t.resume}
      </Button>
    </div>
  );
}
