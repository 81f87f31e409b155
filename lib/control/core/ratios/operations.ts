import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { Figures } from '@/lib/domain/metrics/tally';
import { BundleName, nameBundles } from './bundle-names';
import { readFigures } from './figures';
import { readSelection, SelectionInput } from './selection';

export const listRatios = operation({
  name: 'ratios.list',
  summary: 'Every ratio for each bundle, by default over the last 24 hours',
  route: 'GET /ratios',
  permission: 'project:read',
  input: SelectionInput,
  output: listOf(Figures.extend(BundleName.shape)),
  async handler(input, context) {
    const selection = await readSelection(context, input);
    const bundles = await readFigures(context.db, selection, ['prompt', 'bundle']);
    const names = await nameBundles(context.db, selection, bundles);
    return { items: bundles.map((figures) => ({ ...names.get(figures.bundle), ...figures })), next: null };
  },
});
