import { Arm } from '@/lib/domain/bundle/bundle';
import type { FeedbackKind } from '@/lib/domain/ratio/feedback';

/** What a click on a line's name narrows the page to. */
export const NARROWINGS = ['bundle', 'arm', 'channel', 'scenario', 'model'] as const;

export const DEFAULT_SCOPE = {
  prompt: '',
  environment: '',
  minutes: '1440',
  from: '',
  to: '',
  bundle: '',
  arm: '',
  channel: '',
  scenario: '',
  model: '',
};
export type RatioScope = typeof DEFAULT_SCOPE;
export type ScopeProps = { scope: RatioScope; onChange(change: Partial<RatioScope>): void };

export const selectionOf = (scope: RatioScope) => ({
  prompt: scope.prompt || undefined,
  environment: scope.environment || undefined,
  minutes: Number(scope.minutes),
  from: scope.from || undefined,
  to: scope.to || undefined,
  bundle: scope.bundle || undefined,
  arm: Arm.safeParse(scope.arm).data,
  channel: scope.channel || undefined,
  scenario: scope.scenario || undefined,
  model: scope.model || undefined,
});
export type RatioSelection = Partial<ReturnType<typeof selectionOf>>;

function hrefWith(path: string, query: Record<string, string | number | boolean | null | undefined>) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `${path}?${new URLSearchParams(given)}`;
}

/** Which of a period's turns are behind a figure. */
export type TurnsBehindFigure = { ratio?: string; feedback?: FeedbackKind; retried?: boolean; slowerThan?: number };

export const turnsHref = (query: RatioSelection & TurnsBehindFigure & { shortest?: number; longest?: number | null }) =>
  hrefWith('/turns', query);

export const triageHref = (selection: RatioSelection, ratio: string) =>
  hrefWith('/ratios', { tab: 'triage', ...selection, ratio });
