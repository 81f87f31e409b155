import { structuredPatch } from 'diff';

/** Lines `from` up to `to` of the base became `lines`. */
type Hunk = { side: 'mine' | 'theirs'; from: number; to: number; lines: string[] };

const linesOf = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);

function hunksOf(side: Hunk['side'], base: string[], edited: string): Hunk[] {
  const text = (lines: string[]) => `${lines.join('\n')}\n`;
  return structuredPatch('', '', text(base), text(linesOf(edited)), '', '', { context: 0 }).hunks.map((hunk) => ({
    side,
    from: hunk.oldStart - 1,
    to: hunk.oldStart - 1 + hunk.oldLines,
    lines: hunk.lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
  }));
}

/** Hunks that touch the same lines, or insert at the same place, are settled together. */
function overlapping(hunks: Hunk[]) {
  const groups: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.sort((a, b) => a.from - b.from || a.to - b.to)) {
    const last = groups.at(-1);
    if (last && (hunk.from < last.to || (hunk.from === last.from && hunk.to === last.to))) {
      last.to = Math.max(last.to, hunk.to);
      last.hunks.push(hunk);
    } else groups.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
  }
  return groups;
}

/** Two edits of one text as one. Where both changed the same lines, `keep` says for each clash whose stay, or that both do. */
export function mergeEdits(
  texts: { base: string; mine: string; theirs: string },
  keep: (clash: number) => Hunk['side'] | 'both',
) {
  const base = linesOf(texts.base);
  const clashes: Record<Hunk['side'], string>[] = [];
  const merged: string[][] = [];
  let done = 0;
  for (const { from, to, hunks } of overlapping([
    ...hunksOf('mine', base, texts.mine),
    ...hunksOf('theirs', base, texts.theirs),
  ])) {
    const version = (side: Hunk['side']) =>
      hunks
        .filter((hunk) => hunk.side === side)
        .reduceRight(
          (lines, hunk) => [...lines.slice(0, hunk.from - from), ...hunk.lines, ...lines.slice(hunk.to - from)],
          base.slice(from, to),
        );
    const sides = { mine: version('mine').join('\n'), theirs: version('theirs').join('\n') };
    const isClash = new Set(hunks.map(({ side }) => side)).size > 1 && sides.mine !== sides.theirs;
    const kept = isClash ? keep(clashes.push(sides) - 1) : (hunks[0] as Hunk).side;
    merged.push(base.slice(done, from), ...(kept === 'both' ? [version('theirs'), version('mine')] : [version(kept)]));
    done = to;
  }
  return { text: `${[...merged.flat(), ...base.slice(done)].join('\n')}\n`, clashes };
}
