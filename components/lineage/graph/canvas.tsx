'use client';

import '@xyflow/react/dist/base.css';
import {
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  type ReactFlowProps,
  useReactFlow,
} from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '../../i18n';
import { IconButton } from '../../ui';
import { graphMessages } from './messages';

export type Box = { id: string; x: number; y: number; width: number; height: number; content: ReactNode };
export type Arrow = {
  from: string;
  to: string;
  /** Where it leaves, and where it arrives. From and to one side, it goes round. */
  sides: [`${Position}`, `${Position}`];
  color?: string;
  dashed?: boolean;
  label?: string;
  /** How far out it goes round. */
  offset?: number;
};

export const BOX =
  'flex size-full min-w-0 items-center gap-2.5 rounded-lg border border-line-strong bg-surface px-3 text-left text-ink text-sm hover:bg-hover';
export const FOLD =
  'size-full rounded-lg border border-line-strong border-dashed bg-subtle text-muted text-xs hover:text-ink';

const LINE = 'var(--color-faint)';

function BoxNode({ data }: NodeProps<Node<{ content: ReactNode }>>) {
  return (
    <>
      {data.content}
      {Object.values(Position).flatMap((side) =>
        (['source', 'target'] as const).map((type) => (
          <Handle key={type + side} id={side} type={type} position={side} isConnectable={false} className="invisible" />
        )),
      )}
    </>
  );
}
const NODE_TYPES = { box: BoxNode };

function Zoom() {
  const t = useMessages(graphMessages);
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  return (
    <div className="absolute top-2 right-2 z-10 flex rounded-lg border bg-surface">
      <IconButton icon={Minus} label={t.zoomOut} onClick={() => zoomOut()} />
      <IconButton icon={Plus} label={t.zoomIn} onClick={() => zoomIn()} />
      <IconButton icon={Maximize} label={t.fit} onClick={() => fitView({ maxZoom: 1 })} />
    </div>
  );
}

type View = Pick<ReactFlowProps, 'fitView' | 'fitViewOptions' | 'defaultViewport' | 'panOnScroll'>;

/** Boxes that are already placed, to pan and zoom. Each holds its own button or link, so the keyboard reaches it. */
export function Canvas({ boxes, arrows, height, ...view }: View & { boxes: Box[]; arrows: Arrow[]; height: number }) {
  const nodes = boxes.map(({ x, y, content, ...box }) => ({
    ...box,
    type: 'box',
    position: { x, y },
    data: { content },
    style: { pointerEvents: 'all' as const },
  }));
  const edges = arrows.map(({ from, to, sides, color = LINE, dashed, label, offset }, at) => ({
    id: `${at} ${from} ${to}`,
    source: from,
    target: to,
    sourceHandle: sides[0],
    targetHandle: sides[1],
    ...(offset && { type: 'smoothstep', pathOptions: { offset, borderRadius: 10 } }),
    label,
    labelStyle: { fill: color === LINE ? 'var(--color-muted)' : color, fontSize: 11 },
    labelBgStyle: { fill: 'var(--color-subtle)' },
    style: { stroke: color, strokeDasharray: dashed ? '4 3' : undefined },
    markerEnd: { type: MarkerType.ArrowClosed, color, width: 16, height: 16 },
  }));
  return (
    <div
      className="min-w-0 bg-subtle [--xy-attribution-background-color:transparent] [--xy-background-color:transparent]"
      style={{ height }}
    >
      <ReactFlow
        {...view}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        minZoom={0.2}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={Boolean(view.panOnScroll)}
      >
        <Zoom />
      </ReactFlow>
    </div>
  );
}
