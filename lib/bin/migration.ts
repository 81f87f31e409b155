import { writeNextMigration } from '@/lib/adapters/database/authoring/next-migration';

await writeNextMigration(process.argv[2]);
