import { Search } from 'lucide-react';
import { useMemo, useState } from 'react';
import { hrefTo } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Card, cn, Dialog, LinkButton } from '@/components/ui';
import { type CollapsedNodes, neighbourhoodOf, neighbours } from '@/lib/domain/lineage/dependencies';
import type { Dependency, LineageNode } from '@/lib/domain/lineage/node';
import type { Arrow } from './arrows';
import { BOX, FOLD, GraphCanvas, NARROW } from './canvas';
import { graphMessages } from './messages';
import { PartLabel, PartList, partLabelText } from './part-list';
import { inColumn, inLayers } from './placing';

const WHOLE = 16;
const PART = { width: 216, height: 48 };
const LONGEST_LABEL = 14;

/** Whether all the parts can be read in one picture. */
export const fitsWhole = (nodes: LineageNode[], room: number) => nodes.length <= WHOLE && room >= NARROW;

const PAGES = { prompt: '/prompts', corpus: '/corpora' } as const;

/** Cut to the gap between two columns. A Chinese character is as wide as two letters. */
function shortened(text: string) {
  let left = LONGEST_LABEL;
  const kept = [...text].filter((letter) => {
    left -= letter > '\u2e7f' ? 2 : 1;
    return left >= 0;
  });
  return left < 0 ? `${kept.join('')}…` : text;
}

type Props = {
  nodes: LineageNode[];
  edges: Dependency[];
  focus?: LineageNode;
  room: number;
  onFocus(key: string): void;
};

export function DependencyGraphView({ nodes, edges, focus, room, onFocus }: Props) {
  const t = useMessages(graphMessages);
  const [listing, setListing] = useState<{ title: string; parts: LineageNode[] }>();
  const next = useMemo(() => ({ users: neighbours(edges, 'users'), uses: neighbours(edges, 'uses') }), [edges]);
  const rank = new Map(nodes.map(({ key }, at) => [key, at]));
  const isNarrow = room < NARROW;
  const { shown, drawn, folds } = focus
    ? neighbourhoodOf(edges, focus.key, (one, other) => (rank.get(one) ?? 0) - (rank.get(other) ?? 0), isNarrow ? 1 : 2)
    : { shown: new Set(rank.keys()), drawn: edges, folds: [] };

  function unfold({ of, side }: CollapsedNodes) {
    const keys = new Set(next[side](of));
    const title = t[side](partLabelText(nodes[rank.get(of) ?? 0] as LineageNode));
    setListing({ title, parts: nodes.filter(({ key }) => keys.has(key)) });
  }
  // Once among the arrows to one fragment is enough.
  const isFirstTo = (edge: Dependency) => drawn.find(({ kind, to }) => kind === edge.kind && to === edge.to) === edge;
  const labelOf = (edge: Dependency) =>
    shortened(
      edge.kind === 'route' ? (edge.when ?? t.route) : edge.kind === 'fragment' && isFirstTo(edge) ? t.fragment : '',
    );
  const sides: Arrow['sides'] = ['right', 'left'];
  const arrows: Arrow[] = [
    ...drawn.map((edge) => ({
      ...edge,
      sides,
      label: labelOf(edge) || undefined,
      color: edge.kind === 'route' ? 'var(--color-accent)' : undefined,
      dashed: edge.kind === 'model',
    })),
    ...folds.map(({ of, side }) => {
      const [from, to] = side === 'uses' ? [of, side + of] : [side + of, of];
      return { from, to, sides, dashed: true };
    }),
  ];
  const parts = nodes
    .filter(({ key }) => shown.has(key))
    .map((part) => ({
      id: part.key,
      ...PART,
      content: (
        <button
          type="button"
          aria-pressed={part === focus}
          className={cn(BOX, part === focus && 'border-accent ring-2 ring-accent-soft')}
          onClick={() => onFocus(part.key)}
        >
          <PartLabel part={part} users={next.users(part.key).length} />
        </button>
      ),
    }));
  const folded = folds.map((fold) => ({
    id: fold.side + fold.of,
    width: 104,
    height: 28,
    content: (
      <button type="button" className={FOLD} onClick={() => unfold(fold)}>
        {t.more(fold.count)}
      </button>
    ),
  }));
  const boxes = [...parts, ...folded];
  const picture = isNarrow && focus ? inColumn(boxes, arrows, focus.key, room) : inLayers(boxes, arrows);

  const actions = (
    <>
      {focus && fitsWhole(nodes, room) && (
        <Button size="sm" onClick={() => onFocus('')}>
          {t.everything}
        </Button>
      )}
      {focus && focus.kind !== 'model' && focus.status !== 'missing' && (
        <LinkButton size="sm" href={hrefTo(PAGES[focus.kind], focus.id)} className="max-w-48">
          <span className="truncate">{`${t.open} ${partLabelText(focus)}`}</span>
        </LinkButton>
      )}
      <Button size="sm" icon={Search} onClick={() => setListing({ title: t.find, parts: nodes })}>
        {t.search}
      </Button>
    </>
  );
  return (
    <Card flush title={t.dependencies} description={!isNarrow && t.dependenciesHint} actions={actions}>
      <GraphCanvas key={[...shown].join()} {...picture} room={room} beyond={isNarrow ? 30 : 0} middle={focus?.key} />
      {listing && (
        <Dialog title={listing.title} onClose={() => setListing(undefined)}>
          <PartList
            parts={listing.parts}
            usersOf={next.users}
            onPick={(key) => {
              setListing(undefined);
              onFocus(key);
            }}
          />
        </Dialog>
      )}
    </Card>
  );
}
