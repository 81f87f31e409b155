-- AlterTable
ALTER TABLE "Feedback" ADD COLUMN     "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "drift" DOUBLE PRECISION,
ADD COLUMN     "grade" TEXT,
ADD COLUMN     "sampled" BOOLEAN;

-- CreateTable
CREATE TABLE "JudgeBudget" (
    "project" TEXT NOT NULL,
    "perDay" INTEGER NOT NULL,
    "day" INTEGER NOT NULL DEFAULT 0,
    "used" INTEGER NOT NULL DEFAULT 0,
    "dueAt" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "JudgeBudget_pkey" PRIMARY KEY ("project")
);

-- CreateIndex
CREATE INDEX "Feedback_project_startedAt_idx" ON "Feedback"("project", "startedAt");

UPDATE "Feedback" f SET "startedAt" = coalesce((SELECT "startedAt" FROM "Turn" WHERE "requestId" = f."requestId"), at);
