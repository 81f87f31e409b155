import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './root.mjs';

export const EXTRAS = fs
  .readdirSync(path.join(ROOT, 'lib/control/extras'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

/** A pattern for the files of these extras, with the extra's name as its one group. */
export const filesOfExtra = (names = EXTRAS.join('|')) =>
  `(?:/extras/|^lib/domain/|^lib/adapters/|^app/.*[(])(${names})[)]?/`;

/** The files that name the extras, one to a line. */
export const WIRING = '/extras/index[.]ts$';
