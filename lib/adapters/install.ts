import path from 'node:path';

/** The folder that holds this copy of Reins. Every built file lies directly in its `dist`. */
export const INSTALL_ROOT = path.resolve(import.meta.dirname, '..');

export const builtFile = (name: string) => path.join(import.meta.dirname, name);
