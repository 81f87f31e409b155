import { History } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { type Output, useRead, useUrlState } from '@/components/api';
import { EnvironmentFilter } from '@/components/environments/environment-select';
import { useFormat, useMessages } from '@/components/i18n';
import { PromptSelect } from '@/components/prompts/prompt-select';
import {
  Button,
  Card,
  cn,
  EmptyState,
  Loaded,
  localDateTime,
  SearchInput,
  Segmented,
  TextInput,
  TONE_CLASSES,
  Toolbar,
} from '@/components/ui';
import { lineageMessages } from '../messages';
import { momentMessages } from './messages';
import { ReleaseRecord } from './release-record';

type Moment = Output<'GET /moment'>;

/** Each period is as wide as the next, so that a release that lasted a minute can still be chosen. */
function Periods({ periods, served, onTime }: Moment & { onTime(at: string): void }) {
  const [t, m, format] = [useMessages(lineageMessages), useMessages(momentMessages), useFormat()];
  const strip = useRef<HTMLOListElement>(null);
  const latest = served.at(-1)?.from;
  useEffect(() => {
    if (latest)
      strip.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [latest]);
  return (
    <ol ref={strip} aria-label={m.timeline} className="flex gap-1 overflow-x-auto">
      {periods.map(({ release, number, arm, percent, from }) => {
        const isServing = served.some((one) => one.release === release && one.from === from);
        return (
          <li key={release + from} className="min-w-36 max-w-56 flex-1">
            <button
              type="button"
              aria-current={isServing}
              className={cn('w-full rounded-md p-1.5 text-left hover:bg-hover', isServing ? 'bg-hover' : 'text-muted')}
              onClick={() => onTime(from)}
            >
              <span
                className={cn(
                  'mb-1.5 block h-1.5 rounded-full',
                  TONE_CLASSES[arm === 'live' ? 'ok' : 'accent'].solid,
                  !isServing && 'opacity-30',
                )}
              />
              <span className="block truncate font-medium text-xs">
                #{number} · {arm === 'live' ? t.live : `${m.canary} ${percent}%`}
              </span>
              <span className="block truncate text-muted text-xs">{format.dateMinute(from)}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}

function MomentView({ isReply, onTime, ...found }: Moment & { isReply: boolean; onTime(at: string): void }) {
  const [t, m, format] = [useMessages(lineageMessages), useMessages(momentMessages), useFormat()];
  const [chosen, setChosen] = useState<string>();
  const serving = found.served.find(({ release }) => release === (chosen ?? found.release));
  const id = serving?.release ?? found.release;
  const options = found.served.map(({ release, number, percent }) => ({
    value: release,
    label: `${t.release(number)} · ${isReply && release === found.release ? m.servedReply : m.share(percent)}`,
  }));
  return (
    <>
      <Card
        title={`${found.prompt} · ${format.dateTime(found.at)}`}
        description={id ? options.length === 1 && serving && options[0]?.label : m.nothingThen}
        actions={
          id && options.length > 1 && <Segmented label={m.bundle} value={id} onValue={setChosen} options={options} />
        }
      >
        {found.periods.length > 0 && <Periods {...found} onTime={onTime} />}
      </Card>
      {id && <ReleaseRecord key={id} id={id} contents={serving?.contents} />}
    </>
  );
}

export function MomentTab() {
  const t = useMessages(momentMessages);
  const [view, setView] = useUrlState({ prompt: '', environment: 'production', at: '', reply: '' });
  // The field is never empty, so that typing only a date makes a whole time.
  const [openedAt] = useState(() => new Date().toISOString());
  const isAsked = Boolean(view.reply || view.prompt);
  const asked = view.reply
    ? { requestId: view.reply }
    : { prompt: view.prompt, environment: view.environment, at: view.at || undefined };
  const query = useRead('GET /moment', asked, { enabled: isAsked, keepPrevious: true });
  const { prompt, environment, at } = (view.reply && query.data) || view;
  const change = (changes: Partial<typeof view>) => setView({ prompt, environment, at, reply: '', ...changes });
  return (
    <>
      <Toolbar>
        <PromptSelect
          label={t.prompt}
          placeholder={t.prompt}
          value={prompt}
          onValue={(next) => change({ prompt: next })}
        />
        <EnvironmentFilter value={environment} onValue={(next) => change({ environment: next })} />
        <TextInput
          required
          type="datetime-local"
          step={1}
          aria-label={t.time}
          className="w-auto"
          value={localDateTime(at || (query.data?.at ?? openedAt))}
          onValue={(text) => change({ at: new Date(text).toISOString() })}
        />
        <Button disabled={!at} onClick={() => change({ at: '' })}>
          {t.now}
        </Button>
        <SearchInput placeholder={t.reply} value={view.reply} onValue={(reply) => setView({ reply: reply.trim() })} />
      </Toolbar>
      {isAsked ? (
        <Loaded query={query}>
          {(found) => (
            <MomentView
              key={found.release}
              {...found}
              isReply={Boolean(view.reply)}
              onTime={(time) => change({ at: time })}
            />
          )}
        </Loaded>
      ) : (
        <EmptyState icon={History} title={t.choose} description={t.chooseHint} />
      )}
    </>
  );
}
