import { useMemo } from 'react';
import { type KnownRatio, ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { hrefTo, type Item, useRead } from '../api';

export type SavedDefinition = Item<'GET /ratio-definitions'>;

export const OWN_RATIOS_HREF = '/ratios/own';
export const NEW_RATIO_HREF = `${OWN_RATIOS_HREF}/new`;
export const ownRatioHref = (id: string) => hrefTo(OWN_RATIOS_HREF, id);

/** The query for the project's own ratios. It follows closely while past turns are being counted. */
export const useDefinitionsQuery = () =>
  useRead(
    'GET /ratio-definitions',
    {},
    { everyMs: (data) => (data?.items.some((one) => one.counting) ? 1000 : 30_000) },
  );

/** The project's own ratios, once they are loaded. */
export const useDefinitions = (): SavedDefinition[] | undefined => useDefinitionsQuery().data?.items;

/** The built-in ratios at once, and the own ones when they are loaded: all, or those of one prompt. */
export function useRatios(prompt?: string): KnownRatio[] {
  const definitions = useDefinitions();
  return useMemo(() => ratiosOf(definitions ?? [], prompt), [definitions, prompt]);
}
