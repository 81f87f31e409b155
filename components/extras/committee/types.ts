import type { Item, Output } from '@/components/api';

export type MotionOutput = Output<'GET /motions/{id}'>;
export type MotionSummaryOutput = Item<'GET /motions'>;
export type MeetingOutput = Output<'GET /meetings/{id}'>;
export type MotionProps = { motion: MotionOutput };
