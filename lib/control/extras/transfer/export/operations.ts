import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { operation } from '@/lib/control/base/operation';
import { may } from '@/lib/domain/access/permissions';
import { writeExport } from './write';

/** A download that is read from an open file as it is sent, and so outlives the file's name. */
async function openZip(file: string, name: string): Promise<File> {
  const handle = await fs.open(file);
  return Object.defineProperties(new File([], name, { type: 'application/zip' }), {
    size: { value: (await handle.stat()).size },
    stream: { value: () => Readable.toWeb(handle.createReadStream()) },
  });
}

export const exportProject = operation({
  name: 'projects.export',
  summary: 'The whole project as a zip of plain files, with its history and records. POST /imports takes it back.',
  route: 'GET /export',
  permission: 'project:read',
  input: z.object({}),
  output: z.file(),
  async handler(_, { offload, project, actor }) {
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'reins-export-'));
    const file = path.join(folder, 'export.zip');
    try {
      await offload(writeExport, { project, file, withPlugins: may(actor, 'connection:manage') });
      return await openZip(file, `${project}-${new Date().toISOString().slice(0, 10)}.zip`);
    } finally {
      await fs.rm(folder, { recursive: true, force: true });
    }
  },
});
