import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import pg from 'pg';
import { INSTALL_ROOT } from '../../install';
import { startEmbedded } from '../embedded/start';
import { MIGRATIONS, migrate } from '../migrate';

const [CHAR_OID, TEXT_OID] = [18, 25];

/** Prisma's schema engine as WebAssembly, since its native one is a download. */
async function loadEngine() {
  const glue = await import(`${'@prisma/schema-engine-wasm'}/schema_engine_bg`);
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  const bytes = fs.readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
  const { exports } = (await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': glue })).instance;
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

/** Prisma's adapter cannot read the catalog's "char" columns, so they pass through it as text. */
async function catalogReader(pool: pg.Pool) {
  let charColumns: number[] = [];
  const query = pool.query.bind(pool) as (...parameters: unknown[]) => Promise<pg.QueryResult>;
  pool.query = (async (...parameters: unknown[]) => {
    const result = await query(...parameters);
    charColumns = result.fields.flatMap((field, index) => (field.dataTypeID === CHAR_OID ? [index] : []));
    for (const field of result.fields) if (field.dataTypeID === CHAR_OID) field.dataTypeID = TEXT_OID;
    return result;
  }) as typeof pool.query;

  const factory = new PrismaPg(pool);
  const adapter = await factory.connect();
  const queryRaw = adapter.queryRaw.bind(adapter);
  adapter.queryRaw = async (sql) => {
    const result = await queryRaw(sql);
    for (const index of charColumns) result.columnTypes[index] = ColumnTypeEnum.Character;
    return result;
  };
  factory.connect = async () => adapter;
  return bindMigrationAwareSqlAdapterFactory(factory);
}

/** The SQL that would bring this database to the Prisma schema, if any. */
async function missingSql(url: string): Promise<string | undefined> {
  const folder = path.join(INSTALL_ROOT, 'prisma', 'schema');
  const files = fs
    .readdirSync(folder)
    .map((name) => ({ path: name, content: fs.readFileSync(path.join(folder, name), 'utf8') }));
  const pool = new pg.Pool({ connectionString: url });
  try {
    const datamodels = files.map((file) => [file.path, file.content]);
    const engine = await (await loadEngine()).new({ datamodels }, () => {}, await catalogReader(pool));
    const { stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: null,
      filters: { externalTables: [], externalEnums: [] },
    });
    return stdout.includes('This is an empty migration') ? undefined : stdout;
  } finally {
    await pool.end();
  }
}

/** `npm run migration -- <name>` writes the next migration. Without a name, it fails if one is needed. */
export async function writeNextMigration(name?: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-shadow-'));
  const shadow = await startEmbedded(folder, console.error);
  try {
    await migrate(shadow.url);
    const sql = await missingSql(shadow.url);
    if (!sql) console.log('The migrations match the schema.');
    else if (name) {
      const target = path.join(MIGRATIONS, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`);
      fs.mkdirSync(target);
      fs.writeFileSync(path.join(target, 'migration.sql'), sql);
      console.log(`Wrote ${target}`);
    } else {
      console.error(`The schema has changes without a migration:\n${sql}`);
      process.exitCode = 1;
    }
  } finally {
    await shadow.stop();
    fs.rmSync(folder, { recursive: true });
  }
}
