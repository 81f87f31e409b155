export type Rectangle = { x: number; y: number; width: number; height: number };
type Side = 'top' | 'bottom' | 'left' | 'right';

export type Arrow = {
  from: string;
  to: string;
  /** Where it leaves, and where it arrives. */
  sides: [Side, Side];
  color?: string;
  dashed?: boolean;
  label?: string;
  /** How far out it goes round, from and to one side. */
  offset?: number;
};

const OUTWARD = { top: [0, -1], bottom: [0, 1], left: [-1, 0], right: [1, 0] } as const;
/** Upright arrows run under a box's icon. */
const ICON_AT = 20;
const CORNER = 8;

function endOf({ x, y, width, height }: Rectangle, side: Side) {
  const [dx, dy] = OUTWARD[side];
  return dx
    ? { x: dx > 0 ? x + width : x, y: y + height / 2, dx, dy }
    : { x: x + ICON_AT, y: dy > 0 ? y + height : y, dx, dy };
}
type End = ReturnType<typeof endOf>;

/** The line between two ends, and the x of its middle. */
function routeOf(from: End, to: End, offset?: number) {
  const turn = Math.sign(to.y - from.y) * CORNER;
  if (offset) {
    const x = (from.dx > 0 ? Math.max : Math.min)(from.x, to.x) + from.dx * offset;
    const bend = x - from.dx * CORNER;
    return {
      x,
      line: `H${bend} Q${x},${from.y} ${x},${from.y + turn} V${to.y - turn} Q${x},${to.y} ${bend},${to.y} H${to.x}`,
    };
  }
  const x = (from.x + to.x) / 2;
  if (from.dy) return { x, line: to.dy ? `V${to.y}` : `V${to.y - turn} q0,${turn} ${CORNER},${turn} H${to.x}` };
  const pull = Math.max(24, Math.abs(to.x - from.x) / 2);
  return { x, line: `C${from.x + from.dx * pull},${from.y} ${to.x + to.dx * pull},${to.y} ${to.x},${to.y}` };
}

/** Arrows with an end that is not among the places are left out. Labels lie over all the lines. */
export function Arrows({ arrows, places }: { arrows: Arrow[]; places: Map<string, Rectangle> }) {
  const drawn = arrows.flatMap((arrow, key) => {
    const [one, other] = [places.get(arrow.from), places.get(arrow.to)];
    if (!one || !other) return [];
    const [from, to] = [endOf(one, arrow.sides[0]), endOf(other, arrow.sides[1])];
    return { ...arrow, ...routeOf(from, to, arrow.offset), key, from, to };
  });
  return (
    <svg aria-hidden className="absolute size-px overflow-visible" data-arrows={drawn.length}>
      {drawn.map(({ key, from, to: { x, y, dx, dy }, line, dashed, color = 'var(--color-faint)' }) => (
        <g key={key}>
          <path
            d={`M${from.x},${from.y} ${line}`}
            fill="none"
            stroke={color}
            strokeDasharray={dashed ? '4 3' : undefined}
          />
          <path d={`M${x},${y} l${6 * dx + 3 * dy},${6 * dy + 3 * dx} l${-6 * dy},${-6 * dx} z`} fill={color} />
        </g>
      ))}
      {drawn.map(
        ({ key, from, to, x, label, color = 'var(--color-muted)' }) =>
          label && (
            <text
              key={key}
              x={x}
              y={(from.y + to.y) / 2}
              dy={4}
              fill={color}
              fontSize={11}
              textAnchor="middle"
              className="stroke-5 stroke-subtle [paint-order:stroke] [stroke-linejoin:round]"
            >
              {label}
            </text>
          ),
      )}
    </svg>
  );
}
