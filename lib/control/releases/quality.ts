import type { Services } from '../services';
import type { Release } from './store';

export type Quality = { errors: number; waivers: string | null };

export async function qualityOf(_services: Services, _release: Release): Promise<Quality> {
  return { errors: 0, waivers: null };
}
