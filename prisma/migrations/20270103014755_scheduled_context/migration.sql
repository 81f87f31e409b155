-- A moment past the year 9999 could be saved, and then not read.
UPDATE "Key" SET "expiresAt" = '9999-12-31 23:59:59.999+00' WHERE "expiresAt" >= '10000-01-01 00:00+00';
UPDATE "Meeting" SET "heldAt" = '9999-12-31 23:59:59.999+00' WHERE "heldAt" >= '10000-01-01 00:00+00';
UPDATE "ContextEntry" SET "startsAt" = '9999-12-31 23:59:59.999+00' WHERE "startsAt" >= '10000-01-01 00:00+00';
UPDATE "ContextEntry" SET "endsAt" = '9999-12-31 23:59:59.999+00' WHERE "endsAt" >= '10000-01-01 00:00+00';

UPDATE "ContextEntry" SET "startsAt" = 'epoch' WHERE "startsAt" IS NULL;

-- AlterTable
ALTER TABLE "ContextEntry" DROP CONSTRAINT "ContextEntry_pkey",
ALTER COLUMN "startsAt" SET NOT NULL,
ADD CONSTRAINT "ContextEntry_pkey" PRIMARY KEY ("project", "environment", "kind", "name", "startsAt");
