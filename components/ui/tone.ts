export type ColorTone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger';

export const TONE_CLASSES: Record<ColorTone, { text: string; soft: string; solid: string }> = {
  neutral: { text: 'text-muted', soft: 'bg-hover', solid: 'bg-faint' },
  accent: { text: 'text-accent-ink', soft: 'bg-accent-soft', solid: 'bg-accent' },
  ok: { text: 'text-ok', soft: 'bg-ok-soft', solid: 'bg-ok' },
  warn: { text: 'text-warn', soft: 'bg-warn-soft', solid: 'bg-warn' },
  danger: { text: 'text-danger', soft: 'bg-danger-soft', solid: 'bg-danger' },
};

export const CHART_COLORS = [1, 2, 3, 4, 5, 6].map((series) => `var(--color-chart-${series})`);
