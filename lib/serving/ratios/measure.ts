import { select } from '@/lib/adapters/database/client';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { isMet, type OwnMeasure } from '@/lib/domain/ratio/ratio';
import { ruledTurnOf } from '@/lib/domain/ratio-definitions/ruled-turn';
import { compileRules, type Rules } from '@/lib/domain/ratio-definitions/rules';
import type { Platform } from '../platform/services';
import { readMeasuredDefinitions } from './definitions';

/** The own ratios that a turn met, of the definitions up to the number `measuredTo`. Later ones count it once it is stored. */
export type OwnMeasures = { own?: OwnMeasure[]; measuredTo?: number };
export type MeasureOwn = (turn: FinishedTurn) => OwnMeasures;

type ProjectRules = { source: string; rules: Rules; namesPrompts: boolean };

/** Keeps every project's rules compiled. */
export async function followDefinitions({ db, changes }: Platform): Promise<MeasureOwn> {
  let measuredTo = 0;
  let projects = new Map<string, ProjectRules>();

  await changes.follow(async () => {
    const [clock] = await select<{ number: number }>(db, 'SELECT number FROM "RatioClock"');
    // No migration can add the row, since a restore runs them before it loads its own.
    if (!clock) await db.pool.query('INSERT INTO "RatioClock" VALUES (1, 0) ON CONFLICT DO NOTHING');
    const latest = clock?.number ?? 0;
    const all = latest ? (await readMeasuredDefinitions(db)).filter(({ number }) => number <= latest) : [];
    const loaded = [...new Set(all.map(({ project }) => project))].map((project): [string, ProjectRules] => {
      const definitions = all.filter((definition) => definition.project === project);
      const source = JSON.stringify(definitions);
      const known = projects.get(project);
      if (known?.source === source) return [project, known];
      const namesPrompts = definitions.some(({ prompts }) => prompts);
      return [project, { source, rules: compileRules(definitions), namesPrompts }];
    });
    [measuredTo, projects] = [latest, new Map(loaded)];
  });

  return ({ project, prompt, trace }) => {
    const known = projects.get(project);
    // A passed-through turn may have yet to find its prompt.
    if (!prompt && known?.namesPrompts) return {};
    return { own: known?.rules.measure(ruledTurnOf(trace), prompt).filter(({ ratio }) => isMet(ratio)), measuredTo };
  };
}
