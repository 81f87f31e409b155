import fs from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

type Die = (error: unknown) => never;
type Emscripten = { NODEFS: { stream_ops: { fsync(stream: { nfd: number }): number } } };

function flush(path: string) {
  const descriptor = fs.openSync(path, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

/** Built aside and renamed, so that a kill during the first start leaves nothing half made. */
async function createCluster() {
  fs.rmSync('new', { recursive: true, force: true });
  await (await PGlite.create('new')).close();
  for (const file of ['', ...fs.readdirSync('new', { recursive: true })]) flush(`new/${file}`);
  fs.renameSync('new', 'pg');
  flush('.');
}

/** Opens the cluster in the current folder. Stock PGlite never flushes, so this one is given a real fsync. */
export async function openEngine(die: Die): Promise<PGlite> {
  if (!fs.existsSync('pg')) await createCluster();

  const installFsync = (module: unknown) => {
    (module as Emscripten).NODEFS.stream_ops.fsync = ({ nfd }) => {
      try {
        fs.fsyncSync(nfd);
        return 0;
      } catch (error) {
        return die(error);
      }
    };
  };
  class DurableFS extends NodeFS {
    override async init(...parameters: Parameters<NodeFS['init']>) {
      const result = await super.init(...parameters);
      result.emscriptenOpts.preRun?.push(installFsync);
      return result;
    }
  }

  return PGlite.create({
    fs: new DurableFS('pg'),
    onStderr: (line) => /^\S+ \S+ \S+ \[\d+\] (PANIC|FATAL):/.test(line) && die(line),
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...['-c', 'wal_sync_method=fsync', '-c', 'max_wal_size=128MB', '-c', 'timezone=UTC'],
    ],
  });
}

/** PGlite has no background processes: nothing else vacuums or checkpoints. */
export async function vacuumAndCheckpoint(engine: PGlite) {
  const { rows } = await engine.query<{ name: string }>(
    'SELECT relid::regclass::text AS name FROM pg_stat_all_tables WHERE n_dead_tup + n_mod_since_analyze > 1000 + n_live_tup / 5',
  );
  for (const { name } of rows) await engine.exec(`VACUUM (ANALYZE) ${name}`);
  await engine.exec('CHECKPOINT');
}
