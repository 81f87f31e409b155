import type { Motion } from '@/lib/domain/committee/motion';
import type { Seat } from '@/lib/domain/committee/seats';

// The types that `prisma/schema/committee.prisma` names.
declare global {
  namespace Column {
    type Checklist = Motion['checklist'];
    type MotionKind = Motion['kind'];
    type MotionPolicy = NonNullable<Motion['policy']>;
    type MotionState = Motion['state'];
    type Motions = Motion[];
    type Proposals = Motion['proposals'];
    type Seats = Partial<Record<Seat, string>>;
    type Votes = Motion['votes'];
    type Wordings = Wording[];
  }
}
