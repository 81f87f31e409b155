import { Maximize, Minus, Plus } from 'lucide-react';
import { type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { useMessages } from '@/components/i18n';
import { IconButton } from '@/components/ui';
import { type Arrow, Arrows, type Rectangle } from './arrows';
import { graphMessages } from './messages';

export type GraphBox = Rectangle & { id: string; content: ReactNode };

export const BOX =
  'flex size-full min-w-0 items-center gap-2.5 rounded-lg border border-line-strong bg-surface px-3 text-left text-ink text-sm hover:bg-hover';
export const FOLD =
  'size-full rounded-lg border border-line-strong border-dashed bg-subtle text-muted text-xs hover:text-ink';

/** With less room than this, a graph is one column. */
export const NARROW = 600;
const [TALLEST, TOP, MARGIN, ZOOM_STEP] = [640, 48, 16, 1.25];
/** Text is not shrunk until it cannot be read, unless the reader asks. What does not fit is a scroll away. */
const [SMALLEST, READABLE, LARGEST] = [0.2, 0.7, 2];

/** Gives its content the width that there is for it. */
export function AvailableWidth({ children }: { children(width: number): ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    // A moment without any width must not close what is open inside.
    const measure = () => setWidth((last) => element.current?.clientWidth || last);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} className="flex min-w-0 flex-col gap-4">
      {width > 0 && children(width)}
    </div>
  );
}

function drag({ pointerType, buttons, movementX, movementY, currentTarget }: PointerEvent) {
  if (pointerType === 'mouse' && buttons === 1) currentTarget.scrollBy(-movementX, -movementY);
}

type Props = {
  boxes: GraphBox[];
  arrows: Arrow[];
  room: number;
  /** Space to the right of the boxes, for arrows that go round. */
  beyond?: number;
  /** The box to scroll to. */
  middle?: string;
};

/** Boxes that are already placed, to scroll, drag and zoom. Each holds its own button or link, so the keyboard reaches it. */
export function GraphCanvas({ boxes, arrows, room, beyond = 0, middle }: Props) {
  const t = useMessages(graphMessages);
  const [chosenZoom, setZoom] = useState<number>();
  const scroller = useRef<HTMLDivElement>(null);
  const places = new Map(boxes.map((box) => [box.id, box]));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + beyond;
  const height = Math.max(...boxes.map((box) => box.y + box.height));
  const isNarrow = room < NARROW;
  const fitting = isNarrow ? 1 : Math.min(1, (room - 3 * MARGIN) / width);
  const zoom = chosenZoom ?? Math.max(READABLE, fitting);
  const zoomTo = (next: number) => setZoom(Math.min(LARGEST, Math.max(SMALLEST, next)));
  const { x = 0, y = 0 } = places.get(middle ?? '') ?? {};
  useLayoutEffect(() => {
    if (middle) scroller.current?.scrollTo(x * zoom - room / 3, y * zoom - TALLEST / 3);
  }, [middle, x, y, zoom, room]);
  return (
    <div className="relative min-w-0 bg-subtle">
      {/* On a phone it scrolls with the page. */}
      <div
        ref={scroller}
        className="select-none overflow-auto"
        style={isNarrow ? { paddingBlock: MARGIN } : { padding: MARGIN, paddingTop: TOP, maxHeight: TALLEST }}
        onPointerMove={drag}
      >
        <div
          className="mx-auto overflow-clip [overflow-clip-margin:8px]"
          style={{ width: width * zoom, height: height * zoom }}
        >
          <div className="relative origin-top-left" style={{ scale: zoom }}>
            <Arrows arrows={arrows} places={places} />
            {boxes.map(({ id, x: left, y: top, content, ...size }) => (
              <div key={id} className="absolute" style={{ left, top, ...size }}>
                {content}
              </div>
            ))}
          </div>
        </div>
      </div>
      {!isNarrow && (
        <div className="absolute top-2 right-4 flex rounded-lg border bg-surface">
          <IconButton icon={Minus} label={t.zoomOut} onClick={() => zoomTo(zoom / ZOOM_STEP)} />
          <IconButton icon={Plus} label={t.zoomIn} onClick={() => zoomTo(zoom * ZOOM_STEP)} />
          <IconButton
            icon={Maximize}
            label={t.fit}
            onClick={() => zoomTo(Math.min(fitting, (TALLEST - TOP - MARGIN) / height))}
          />
        </div>
      )}
    </div>
  );
}
