/** The files in `lib/bin` that a process or a thread starts from. */
export const ENTRIES = ['start', 'reins', 'database', 'worker', 'migration', 'plugin', 'demo'];
