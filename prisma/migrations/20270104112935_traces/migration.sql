-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "tools" JSON,
ADD COLUMN     "traceId" TEXT;

CREATE INDEX "Turn_traceId_idx" ON "Turn"("traceId", "startedAt") WHERE "traceId" IS NOT NULL;
