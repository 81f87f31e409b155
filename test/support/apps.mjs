import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

/** Runs an app of `test/apps`, which knows nothing of Reins, with the base URL and key that its SDK reads. Gives its lines. */
export async function runApp(name, url, key) {
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    // It would upload them to OpenAI, whatever the base URL.
    OPENAI_AGENTS_DISABLE_TRACING: '1',
  };
  const file = path.join(import.meta.dirname, '../apps', `${name}.mjs`);
  const { stdout } = await promisify(execFile)(process.execPath, [file], { env });
  return stdout.trimEnd().split('\n');
}
