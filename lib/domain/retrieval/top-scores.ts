export type Scored = { at: number; score: number };

/** Keeps the highest scores, best first. Of equal scores, the one offered first wins. */
export class TopScores {
  readonly items: Scored[] = [];
  /** Only a higher score is worth offering. */
  floor = 0;

  constructor(private readonly most: number) {}

  offer(at: number, score: number): void {
    const { items } = this;
    let place = Math.min(items.length, this.most - 1);
    for (; place > 0 && (items[place - 1] as Scored).score < score; place--) items[place] = items[place - 1] as Scored;
    items[place] = { at, score };
    if (items.length === this.most) this.floor = (items[this.most - 1] as Scored).score;
  }
}
