'use client';

import { Graph, layout } from '@dagrejs/dagre';
import { Search } from 'lucide-react';
import { useMemo, useState } from 'react';
import { around, type Dependency, type Fold, neighbours, type Part } from '@/lib/domain/lineage/dependencies';
import { hrefTo } from '../../api';
import { common, useMessages } from '../../i18n';
import { Button, Card, cn, Dialog, LinkButton } from '../../ui';
import { type Arrow, BOX, type Box, Canvas, FOLD } from './canvas';
import { graphMessages } from './messages';
import { nameOf, PartLabel, PartList } from './part-list';

/** Up to this many parts can be read in one picture. */
export const WHOLE = 16;
const PART = { width: 216, height: 48 };
const LONGEST_LABEL = 12;
const PAGES = { prompt: '/prompts', corpus: '/corpora' } as const;

function place(boxes: Omit<Box, 'x' | 'y'>[], arrows: Arrow[]): Box[] {
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 6, ranksep: 88 });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of arrows) graph.setEdge(from, to, {});
  layout(graph);
  return boxes.map((box) => {
    const { x, y } = graph.node(box.id);
    return { ...box, x: x - box.width / 2, y: y - box.height / 2 };
  });
}

type Props = { nodes: Part[]; edges: Dependency[]; focus?: Part; onFocus(key: string): void };

export function Dependencies({ nodes, edges, focus, onFocus }: Props) {
  const [g, c] = [useMessages(graphMessages), useMessages(common)];
  const [listing, setListing] = useState<{ title: string; parts: Part[] }>();
  const next = useMemo(() => ({ users: neighbours(edges, 'users'), uses: neighbours(edges, 'uses') }), [edges]);
  const rank = new Map(nodes.map(({ key }, at) => [key, at]));
  const { shown, drawn, folds } = focus
    ? around(edges, focus.key, (one, other) => (rank.get(one) ?? 0) - (rank.get(other) ?? 0))
    : { shown: new Set(rank.keys()), drawn: edges, folds: [] };

  function unfold({ of, side }: Fold) {
    const keys = new Set(next[side](of));
    const title = g[side](nameOf(nodes[rank.get(of) ?? 0] as Part));
    setListing({ title, parts: nodes.filter(({ key }) => keys.has(key)) });
  }
  function labelOf({ kind, when }: Dependency) {
    const letters = [...(kind === 'route' ? (when ?? g.route) : kind === 'fragment' ? g.fragment : '')];
    return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join('')}…` : letters.join('');
  }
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
        {g.more(fold.count)}
      </button>
    ),
  }));
  const boxes = place([...parts, ...folded], arrows);
  const reach = (end: (box: Box) => number) => Math.max(...boxes.map(end));
  // Text is never shrunk until it cannot be read. What does not fit is a drag away.
  const isTooWide = reach(({ x, width }) => x + width) * 0.7 > innerWidth;
  const fitting = {
    minZoom: 0.7,
    maxZoom: 1,
    padding: 0.05,
    nodes: focus && isTooWide ? [{ id: focus.key }] : undefined,
  };

  const actions = (
    <>
      {focus && nodes.length <= WHOLE && (
        <Button size="sm" onClick={() => onFocus('')}>
          {g.everything}
        </Button>
      )}
      {focus && focus.kind !== 'model' && focus.status !== 'missing' && (
        <LinkButton size="sm" href={hrefTo(PAGES[focus.kind], focus.id)} className="max-w-48">
          <span className="truncate">{`${g.open} ${nameOf(focus)}`}</span>
        </LinkButton>
      )}
      <Button size="sm" icon={Search} onClick={() => setListing({ title: g.find, parts: nodes })}>
        {c.search}
      </Button>
    </>
  );
  return (
    <Card flush title={g.dependencies} description={g.dependenciesHint} actions={actions}>
      <Canvas
        key={[...shown].join()}
        boxes={boxes}
        arrows={arrows}
        height={Math.min(640, Math.max(220, reach(({ y, height }) => y + height) + 96))}
        fitView
        fitViewOptions={fitting}
      />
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
