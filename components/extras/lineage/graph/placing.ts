import { Graph, layout } from '@dagrejs/dagre';
import type { Arrow } from './arrows';
import type { GraphBox } from './canvas';

type Picture = { boxes: GraphBox[]; arrows: Arrow[] };
type Unplaced = Omit<GraphBox, 'x' | 'y'>;

/** From left to right, each part before what it uses. */
export function inLayers(boxes: Unplaced[], arrows: Arrow[]): Picture {
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 6, ranksep: 96 });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of arrows) graph.setEdge(from, to, {});
  layout(graph);
  const placed = boxes.map((box) => {
    const { x, y } = graph.node(box.id);
    return { ...box, x: x - box.width / 2, y: y - box.height / 2 };
  });
  return { boxes: placed, arrows };
}

const [GAP, TRUNK] = [8, 32];

/** From top to bottom: what uses the focus, the focus, and what it uses. There is no room for labels. */
export function inColumn(boxes: Unplaced[], arrows: Arrow[], focus: string, room: number): Picture {
  const users = new Set(arrows.filter(({ to }) => to === focus).map(({ from }) => from));
  const stepOf = ({ id }: Unplaced) => (id === focus ? 0 : users.has(id) ? -1 : 1);
  let bottom = -GAP;
  const placed = boxes
    .toSorted((one, other) => stepOf(one) - stepOf(other))
    .map((box, at, all) => {
      const y = bottom + (at > 0 && stepOf(all[at - 1] as Unplaced) !== stepOf(box) ? 3 * GAP : GAP);
      bottom = y + box.height;
      return { ...box, x: TRUNK, y, width: room - 2 * TRUNK };
    });
  const round = (arrow: Arrow): Arrow => ({
    ...arrow,
    sides: arrow.to === focus ? ['right', 'right'] : ['left', 'left'],
    offset: TRUNK - 12,
    label: undefined,
  });
  return { boxes: placed, arrows: arrows.map(round) };
}
