import { z } from 'zod';
import { Name } from '../name';
import { actionsFields } from './sections/actions';
import { corporaFields } from './sections/corpora';
import { inputFields } from './sections/input';
import { memoryFields } from './sections/memory';
import { modelFields } from './sections/model';
import { outputFields } from './sections/output';
import { pluginsFields } from './sections/plugins';
import { ratiosFields } from './sections/ratios';
import { routingFields } from './sections/routing';
import { safetyFields } from './sections/safety';
import { weavingFields } from './sections/weaving';

/** A prompt file. Parsing compiles it: its input is what people write, its output what the runtime runs. */
export const Prompt = z.strictObject({
  id: Name,
  ...actionsFields,
  ...corporaFields,
  ...inputFields,
  ...memoryFields,
  ...modelFields,
  ...outputFields,
  ...pluginsFields,
  ...ratiosFields,
  ...routingFields,
  ...safetyFields,
  ...weavingFields,
});
export type Prompt = z.output<typeof Prompt>;
