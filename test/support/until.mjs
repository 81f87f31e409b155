import { setTimeout as sleep } from 'node:timers/promises';

/** Asks again until `check` gives something, and returns that. A check that throws is asked again too. */
export async function until(what, check, { seconds = 60, everyMs = 50 } = {}) {
  const deadline = Date.now() + seconds * 1000;
  let cause;
  do {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(everyMs);
  } while (Date.now() < deadline);
  throw new Error(`Waited ${seconds} s for ${what}.`, { cause });
}
