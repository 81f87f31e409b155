// `npm run test:real`: fetches the server and the models, then runs the tests beside this file.
import { runTool } from '../../scripts/build.mjs';
import { CHAT_MODEL, chatTemplate, EMBEDDING_MODEL, gguf, llamaServer, Unavailable } from './setup.mjs';

/** The usual exit code of a skipped test, so that no script takes it for a pass. */
const SKIPPED = 77;

try {
  llamaServer();
  chatTemplate('qwen2_5');
  for (const model of [CHAT_MODEL, EMBEDDING_MODEL]) gguf(model);
} catch (error) {
  if (!(error instanceof Unavailable)) throw error;
  const rule = '!'.repeat(80);
  console.error(`\n${rule}\nSKIPPED: nothing was tested on a real model.\n${error.message}\n${rule}\n`);
  process.exit(SKIPPED);
}
runTool(
  'vitest/vitest.mjs',
  ['run', '--config', 'test/real/vitest.config.ts', ...process.argv.slice(2)],
  {},
  'inherit',
);
