import type { Item, Output } from '@/components/api';

export type Motion = Output<'GET /motions/{id}'>;
export type MotionSummary = Item<'GET /motions'>;
export type Meeting = Output<'GET /meetings/{id}'>;
export type Of = { motion: Motion };
