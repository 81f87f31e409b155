import { z } from 'zod';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { sampleInput } from '@/lib/domain/sandbox/sample-input';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { findReachable } from './store';

export const getSampleInput = operation({
  name: 'releases.sample-input',
  summary: "Made-up values for the inputs that a release's prompts require, for a first call",
  route: 'GET /releases/{id}/sample-input',
  permission: 'project:read',
  input: ById,
  output: z.object({
    input: z.record(z.string(), z.unknown()),
    faults: z.array(z.string()).describe('Where no value could be made up, as for a pattern without an example'),
  }),
  async handler({ id }, context) {
    const { db, project, locale } = context;
    const lock = await loadLock(db, project, (await findReachable(context, id)).bundle);
    const prompts = await Promise.all(Object.values(lock.prompts).map((version) => loadPrompt(db, project, version)));
    const own = prompts.find((prompt) => prompt.id === lock.prompt)?.input_schema;
    const faultsIn = (values: object) => own?.check({ ...own.defaults, ...values }) ?? [];
    // A route's target checks the same input, so its fields go along where the prompt's own schema lets them.
    const alone = sampleInput(own?.json);
    const together = Object.assign({}, ...prompts.map(({ input_schema }) => sampleInput(input_schema?.json)), alone);
    const input = faultsIn(together).length > faultsIn(alone).length ? alone : together;
    return { input, faults: faultsIn(input).map(({ message }) => message[locale]) };
  },
});
