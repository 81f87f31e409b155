import { hostDatabase } from '@/lib/adapters/database/embedded/host';

await hostDatabase(process.argv[2] as string);
