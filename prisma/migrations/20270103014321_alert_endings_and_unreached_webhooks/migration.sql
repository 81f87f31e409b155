-- AlterTable
ALTER TABLE "Alert" ADD COLUMN     "ending" TEXT NOT NULL DEFAULT 'recovered',
ADD COLUMN     "limit" JSONB;

-- AlterTable
ALTER TABLE "HeldReply" ADD COLUMN     "unreached" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- Only switching its rule off ended an alert before two calm minutes had passed.
UPDATE "Alert" SET "ending" = 'switched_off' WHERE "recoveredAt" < "lastSeenAt" + interval '2 minutes';
