import type { ModelSettings } from '@/lib/domain/prompt/sections/model';

type Row = NonNullable<ModelSettings['table']>[number];

export const applyRow = (settings: ModelSettings, { when: _, ...overrides }: Row): ModelSettings => ({
  ...settings,
  ...overrides,
});

/** The settings for this turn: the prompt's, under those of the first row of its table that holds. */
export function chooseModel(settings: ModelSettings, scope: Parameters<Row['when']['holds']>[0]): ModelSettings {
  const row = settings.table?.find(({ when }) => when.holds(scope));
  return row ? applyRow(settings, row) : settings;
}
