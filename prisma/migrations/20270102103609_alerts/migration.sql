-- AlterTable
ALTER TABLE "Webhook" ADD COLUMN     "kind" TEXT NOT NULL DEFAULT 'signed',
ADD COLUMN     "locale" TEXT NOT NULL DEFAULT 'en',
ADD COLUMN     "mail" JSONB,
ADD COLUMN     "origin" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "restUntil" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- CreateTable
CREATE TABLE "Notice" (
    "id" TEXT NOT NULL,
    "position" BIGSERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "webhook" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "thread" TEXT,
    "content" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'waiting',
    "tries" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "error" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "usual" DOUBLE PRECISION,
    "title" JSONB NOT NULL,
    "body" JSONB NOT NULL,
    "link" TEXT NOT NULL,
    "told" TEXT[],
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "recoveredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertDesk" (
    "project" TEXT NOT NULL,
    "rules" JSONB NOT NULL DEFAULT '{}',
    "checkedAt" TIMESTAMPTZ(3),
    "auditSequence" INTEGER NOT NULL DEFAULT 0,
    "reportedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AlertDesk_pkey" PRIMARY KEY ("project")
);

-- CreateIndex
CREATE INDEX "Notice_state_project_webhook_thread_idx" ON "Notice"("state", "project", "webhook", "thread");

-- CreateIndex
CREATE INDEX "Notice_project_position_idx" ON "Notice"("project", "position");

-- CreateIndex
CREATE INDEX "Alert_project_recoveredAt_idx" ON "Alert"("project", "recoveredAt");

-- CreateIndex
CREATE INDEX "Alert_project_startedAt_idx" ON "Alert"("project", "startedAt");
