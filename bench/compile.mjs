import { EXAMPLE_PROMPT } from '../test/support/example-prompt.mjs';
