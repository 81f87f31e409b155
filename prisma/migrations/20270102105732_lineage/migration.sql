-- CreateTable
CREATE TABLE "Retirement" (
    "project" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "keptAt" TIMESTAMPTZ(3),
    "noticedAt" TIMESTAMPTZ(3),
    "archivedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Retirement_pkey" PRIMARY KEY ("project","prompt")
);

-- CreateTable
CREATE TABLE "Comparison" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "fromBundle" TEXT NOT NULL,
    "toBundle" TEXT NOT NULL,
    "fromRevision" INTEGER NOT NULL,
    "toRevision" INTEGER NOT NULL,
    "authorId" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'running',
    "holder" TEXT,
    "leasedUntil" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "report" JSONB,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Comparison_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WriteUp" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "prompt" TEXT,
    "releaseId" TEXT,
    "alertId" TEXT,
    "layer" TEXT,
    "symptom" TEXT NOT NULL,
    "diff" TEXT NOT NULL,
    "result" TEXT NOT NULL,
    "lesson" TEXT NOT NULL,
    "searchText" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "authorId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WriteUp_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Comparison_project_startedAt_idx" ON "Comparison"("project", "startedAt");

-- CreateIndex
CREATE INDEX "Comparison_state_idx" ON "Comparison"("state");

-- CreateIndex
CREATE INDEX "WriteUp_project_createdAt_idx" ON "WriteUp"("project", "createdAt");
