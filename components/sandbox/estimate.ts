import { useFormat, useMessages } from '../i18n';
import { sandboxMessages } from './messages';

/** Rows for `Facts`. */
export function useEstimateFacts() {
  const [t, format] = [useMessages(sandboxMessages), useFormat()];
  return ({ calls, tokens, cost }: { calls: number; tokens: number; cost: number | null }): [string, string][] => [
    [t.calls, t.callsAndTokens(format.number(calls), format.compact(tokens))],
    [t.cost, cost === null ? t.noPrice : format.cost(cost)],
  ];
}
