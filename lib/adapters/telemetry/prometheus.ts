import { AggregatorRegistry } from 'prom-client';

type Labels = Record<string, string | number>;
export type MetricSample = { labels: Labels; value: number; metricName?: string };
export type Metric = { name: string; help: string; type: 'counter' | 'gauge' | 'histogram'; values: MetricSample[] };

/** Prometheus's text format. Samples with the same labels are added up. */
export async function exposition(metrics: Metric[]) {
  const registry = AggregatorRegistry.aggregate([metrics.map((metric) => ({ ...metric, aggregator: 'sum' }))]);
  return { type: registry.contentType, text: await registry.metrics() };
}
