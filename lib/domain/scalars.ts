import { z } from 'zod';

/** ISO 8601 text that names its time zone. */
export const Instant = z.iso.datetime({ offset: true });

/** A boolean, or a word for one, as a query string or a model gives it. */
export const Flag = z.union([z.boolean(), z.stringbool()]);
