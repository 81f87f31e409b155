import { ArrowUpDown, Minus, Pencil, Plus } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useRead } from '@/components/api';
import { defineMessages, useLocale, useMessages } from '@/components/i18n';
import { useRatios } from '@/components/known-ratios/use-ratios';
import { Badge, cn, Loaded, TextDiff, TONE_CLASSES } from '@/components/ui';
import { diffPrompts } from '@/lib/domain/prompt/diff';
import { readDocument } from '@/lib/domain/prompt/edit';
import { splitOrder } from '@/lib/domain/prompt/property-order';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';

const messages = defineMessages({
  same: { en: 'Nothing changed.', zh: '没有改动。' },
  layoutOnly: {
    en: 'Only comments or layout changed, so there is nothing to release.',
    zh: '只改动了注释或排版，无需发布。',
  },
  loosens: { en: 'Fewer guards', zh: '防护减少' },
  showFile: { en: 'Compare the file line by line', zh: '逐行对比源文件' },
  hideFile: { en: 'Hide the file', zh: '收起源文件' },
});

const KINDS = {
  added: { Icon: Plus, tone: TONE_CLASSES.ok },
  removed: { Icon: Minus, tone: TONE_CLASSES.danger },
  changed: { Icon: Pencil, tone: TONE_CLASSES.accent },
  reordered: { Icon: ArrowUpDown, tone: TONE_CLASSES.neutral },
};

/** `keepsOrder` is known once the text is saved. */
type Side = { source: string; keepsOrder?: boolean };
const NOTHING: Side = { source: '' };

/** An old version may hold no order of properties, though its text has one. A draft that says the same stays so. */
function changesBetween(before: Side, after: Side, ratios: KnownRatio[]) {
  const [was = {}, is = {}] = [readDocument(before.source), readDocument(after.source)];
  if (after.keepsOrder === undefined && !diffPrompts(was, is).length) return [];
  return diffPrompts(
    before.keepsOrder === false ? splitOrder(was).content : was,
    after.keepsOrder === false ? splitOrder(is).content : is,
    new Map(ratios.map(({ id, name }) => [id, name])),
  );
}

/** Two texts of one prompt: what changed in meaning, and the lines on request. Without `before`, everything is new. */
export function SourceDiff({ before = NOTHING, after }: { before?: Side; after: Side }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const [showsFile, setShowsFile] = useState(false);
  const ratios = useRatios();
  const changes = useMemo(() => changesBetween(before, after, ratios), [before, after, ratios]);
  if (before.source === after.source && !changes.length) return <p className="text-muted">{t.same}</p>;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {!changes.length && <p className="text-muted">{t.layoutOnly}</p>}
      <ul className="flex flex-col gap-2.5 empty:hidden">
        {changes.map(({ path, kind, message, text, loosens }) => {
          const { Icon, tone } = KINDS[kind];
          return (
            <li key={`${kind} ${path}`} className="flex flex-col gap-1.5">
              <div className="flex items-start gap-2">
                <span className={cn('grid size-5 shrink-0 place-items-center rounded', tone.soft, tone.text)}>
                  <Icon className="size-3" />
                </span>
                <span className="wrap-anywhere min-w-0">
                  {message[locale]} {loosens && <Badge tone="warn">{t.loosens}</Badge>}
                </span>
              </div>
              {text && <TextDiff {...text} className="sm:ml-7" />}
            </li>
          );
        })}
      </ul>
      <button
        type="button"
        className="w-fit text-faint text-xs hover:text-ink"
        onClick={() => setShowsFile(!showsFile)}
      >
        {showsFile ? t.hideFile : t.showFile}
      </button>
      {showsFile && <TextDiff before={before.source} after={after.source} mono />}
    </div>
  );
}

/** Two versions, by fingerprint. Without `from`, everything is new. */
export function PromptDiff({ from, to }: { from?: string | null; to: string }) {
  const before = useRead('GET /prompt-versions/{fingerprint}', { fingerprint: from || to });
  const after = useRead('GET /prompt-versions/{fingerprint}', { fingerprint: to });
  return (
    <Loaded query={before}>
      {(old) => <Loaded query={after}>{(next) => <SourceDiff before={from ? old : undefined} after={next} />}</Loaded>}
    </Loaded>
  );
}

/** Revision 0 is the empty prompt. */
export function RevisionDiff({ id, from, to }: { id: string; from: number; to: number }) {
  const before = useRead('GET /prompts/{id}/revisions/{number}', { id, number: from || to });
  const after = useRead('GET /prompts/{id}/revisions/{number}', { id, number: to });
  return (
    <Loaded query={before}>
      {(old) => <Loaded query={after}>{(next) => <SourceDiff before={from ? old : undefined} after={next} />}</Loaded>}
    </Loaded>
  );
}
