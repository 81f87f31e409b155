import { z } from 'zod';
import { createProject, DEFAULT_PROJECT } from '@/lib/control/base/access/first-run';
import { audit } from '@/lib/control/base/audit/audit';
import { Slug } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';

export const addProject = operation({
  name: 'projects.create',
  summary: 'Create a project, and become its admin. For admins of the default project.',
  route: 'POST /projects',
  permission: 'signed-in',
  input: z.object({ id: Slug, name: z.string().trim().min(1).max(100) }),
  output: z.object({ id: z.string(), name: z.string() }),
  status: 201,
  handler: ({ id, name }, { db, userId, credentials }) =>
    db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT FROM "Project" WHERE id = ${DEFAULT_PROJECT} FOR UPDATE`;
      const admin = await tx.member.findFirst({
        where: { project: DEFAULT_PROJECT, credentialId: { in: credentials }, roles: { has: 'admin' } },
        include: { user: true },
      });
      if (!admin) {
        throw new Problem(403, 'forbidden', {
          cause: {
            en: 'Only an admin of the default project can create projects.',
            zh: '只有默认项目的管理员才能创建项目。',
          },
        });
      }
      if (await tx.project.findUnique({ where: { id } })) {
        throw new Problem(409, 'already_exists', {
          cause: { en: `The project "${id}" exists already.`, zh: `项目“${id}”已经存在。` },
        });
      }
      await createProject(tx, id, name);
      await tx.member.create({ data: { project: id, userId, credentialId: admin.credentialId, roles: ['admin'] } });
      const by = { project: id, actor: { userId, name: admin.user.name } };
      await audit(tx, by, { action: 'project.created', subject: `project:${id}`, after: { name } });
      return { id, name };
    }),
});
