import { ok } from './session.mjs';

/** Fills all four seats, and returns their holders' sessions. */
export async function seatCommittee(reins) {
  const [architecture, product, legal, service] = await Promise.all([
    reins.as('committee', 'Arun'),
    reins.as('committee', 'Pia'),
    reins.as('legal', '林岚'),
    reins.as('committee', '苏晴'),
  ]);
  const holders = { architecture, product, legal, service };
  const seats = Object.fromEntries(Object.entries(holders).map(([seat, { id }]) => [seat, id]));
  await ok(reins.admin.put('/committee', { seats }));
  return { ...holders, seats };
}
