import { Plus, X } from 'lucide-react';
import type { Ref } from 'react';
import { useMessages } from '@/components/i18n';
import { Button, cn, IconButton } from '@/components/ui';
import { type Cells, cellOf, type History, historyCell, historyOf } from '@/lib/domain/corpus/row';
import { corpusMessages } from './messages';

type Props = { cells: Cells; onChange(cells: Cells): void; readOnly?: boolean; replyRef?: Ref<HTMLTextAreaElement> };

/** A row as a chat. Its last two messages are the input and the output, and the others its history. */
export function ChatEditor({ cells, onChange, readOnly, replyRef }: Props) {
  const t = useMessages(corpusMessages);
  const earlier = historyOf(cells);
  const turns: History = [
    ...earlier,
    { role: 'user', content: cellOf(cells, 'input') },
    { role: 'assistant', content: cellOf(cells, 'output') },
  ];
  // A column of that name may hold something else, which a chat must not overwrite.
  const hasChatHistory = earlier.length > 0 || ['', '[]'].includes(cellOf(cells, 'history'));

  function change(next: History) {
    const [input = '', output = ''] = next.slice(-2).map(({ content }) => content);
    onChange({ ...cells, input, output, ...(hasChatHistory && { history: historyCell(next.slice(0, -2)) }) });
  }

  return (
    <div className="flex flex-col gap-2">
      {[...turns.entries()].map(([at, { role, content }]) => {
        const speaker = role === 'user' ? t.customer : t.bot;
        return (
          <div key={at} className={cn('group flex items-end gap-1', role === 'user' && 'flex-row-reverse')}>
            <label className="flex min-w-0 flex-1 flex-col gap-1">
              <span className={cn('px-1 text-faint text-xs', role === 'user' && 'text-right')}>{speaker}</span>
              <textarea
                ref={at === turns.length - 1 ? replyRef : undefined}
                aria-label={speaker}
                value={content}
                readOnly={readOnly}
                onChange={({ target }) => change(turns.with(at, { role, content: target.value }))}
                className={cn(
                  'field-sizing-content max-h-72 min-h-9 w-full resize-none rounded-2xl px-3.5 py-2',
                  role === 'user' ? 'rounded-br-sm bg-accent-soft' : 'rounded-bl-sm bg-hover',
                )}
              />
            </label>
            <IconButton
              size="sm"
              icon={X}
              label={t.removeMessage}
              className={cn('mb-1', (readOnly || at >= earlier.length) && 'invisible')}
              onClick={() => change(turns.toSpliced(at, 1))}
            />
          </div>
        );
      })}
      {!readOnly && hasChatHistory && (
        <Button
          size="sm"
          variant="ghost"
          icon={Plus}
          className="self-center"
          onClick={() => change([...turns, { role: 'user', content: '' }, { role: 'assistant', content: '' }])}
        >
          {t.addTurn}
        </Button>
      )}
    </div>
  );
}
