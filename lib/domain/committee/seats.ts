import { z } from 'zod';
import { may } from '../access/permissions';
import type { Person } from '../release/review';
import { SEATS } from './names';

export const Seat = z.enum(SEATS);
export type Seat = z.infer<typeof Seat>;

export type Holder = { seat: Seat; id: string; name: string };

export const DEFAULT_RULES = { quorum: 3, votingTime: '7d' };

/** A seat is vacant while the person named for it may not vote. */
export const holdersOf = (seats: Partial<Record<Seat, string | null>>, members: Person[]): Holder[] =>
  Seat.options.flatMap((seat) => {
    const member = members.find(({ id }) => id === seats[seat]);
    return member && may(member, 'release:admit') ? [{ seat, id: member.id, name: member.name }] : [];
  });
