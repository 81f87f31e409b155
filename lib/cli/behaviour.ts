import type { Output } from '@/lib/client/routes';
import { print } from './terminal';

type Changes = Output<'GET /releases/{id}/behaviour-changes'>;

function printCarrier({ kind, id, count, first }: Changes['items'][number]['carriers'][number]) {
  const rows = first.map(({ row }) => row).join(', ') + (count > first.length ? ', …' : '');
  print(
    kind === 'prompt'
      ? { en: `    Also in the prompt ${id}.`, zh: `    也见于提示词 ${id}。` }
      : { en: `    Also in ${count} of the rows of ${id}: ${rows}`, zh: `    也见于 ${id} 的 ${count} 行：${rows}` },
    'dim',
  );
}

/** They only inform, and fail no test. */
export function printChanges({ items, withheld, tooFew }: Changes) {
  if (!items.length && !withheld) {
    return print(
      tooFew
        ? {
            en: 'No change found in the replies, but there are too few to show much.',
            zh: '未发现回复有变化，但回复太少，能发现的有限。',
          }
        : { en: 'No change found in the replies.', zh: '未发现回复有变化。' },
    );
  }
  print({ en: 'What changed in the replies:', zh: '回复有何变化：' }, 'bold');
  for (const { sentence, figures, omitted, carriers, guards } of items) {
    for (const told of figures.length ? figures : [{ sentence }]) print(`• ${told.sentence}`);
    if (omitted) print({ en: `• ${omitted} more changed too.`, zh: `• 另有 ${omitted} 处数字也变了。` });
    if (guards === 'hidden')
      print({ en: '    A guard hides this from customers.', zh: '    已被防护拦下，客户看不到。' }, 'dim');
    carriers.forEach(printCarrier);
  }
  if (withheld)
    print({
      en: `• Changes that show only in real conversations: ${withheld}. Read them in the panel.`,
      zh: `• 有 ${withheld} 处变化只出现在真实会话中，请在面板中查看。`,
    });
}
