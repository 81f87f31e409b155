import type { Plan } from './plan';
import type { Policy } from './policy';
import type { Watch } from './watch';

/** What was agreed when a release started. Later changes of policy or of live do not touch it. */
export type Terms = {
  digest: string;
  policy: Policy;
  plan: Plan;
  watch: Watch;
  /** The fingerprints that it brought in. */
  changed: string[];
};
