import { open } from 'node:fs/promises';
import { type Entry, verifyChain } from '@/lib/domain/audit-chain';

async function* entriesIn(file: string): AsyncGenerator<Entry> {
  let number = 0;
  for await (const line of (await open(file)).readLines()) {
    number++;
    try {
      if (line.trim()) yield { ...JSON.parse(line.trim()) };
    } catch {
      throw new Error(`Line ${number} is not JSON. Export the whole audit log as JSONL, and do not edit it.`);
    }
  }
}

/** Checks an exported audit log without trusting the server that it came from. */
try {
  const [file, known] = process.argv.slice(2);
  if (!file) throw new Error('Usage: npm run verify-audit -- <audit.jsonl> [a hash from an earlier check]');
  const { intact, events, head, brokenAt } = await verifyChain(entriesIn(file), known);
  if (!head && intact) throw new Error(`${file} holds no entries.`);
  if (intact) console.log(`All ${events} entries are intact. The latest hash is ${head}`);
  else console.error(`Entry ${brokenAt} was altered or removed, or the export was filtered.`);
  process.exitCode = intact ? 0 : 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
