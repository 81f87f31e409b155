-- AlterTable
ALTER TABLE "SandboxCase" DROP COLUMN "candidate",
DROP COLUMN "live",
ADD COLUMN     "conversation" TEXT,
ADD COLUMN     "project" TEXT NOT NULL,
ADD COLUMN     "rank" INTEGER,
ADD COLUMN     "requestId" TEXT,
ADD COLUMN     "saidAt" TIMESTAMPTZ(3),
ADD COLUMN     "user" TEXT;

-- AlterTable
ALTER TABLE "SandboxRun" ADD COLUMN     "concurrency" INTEGER NOT NULL DEFAULT 8,
ADD COLUMN     "holder" TEXT,
ADD COLUMN     "leasedUntil" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- CreateTable
CREATE TABLE "SandboxAnswer" (
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "side" TEXT NOT NULL,
    "key" TEXT,
    "answer" TEXT NOT NULL,
    "answeredAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "reused" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "SandboxAnswer_pkey" PRIMARY KEY ("runId","position","side")
);

-- CreateTable
CREATE TABLE "ReleaseComment" (
    "id" SERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "asksChanges" BOOLEAN NOT NULL,
    "settledAt" TIMESTAMPTZ(3),
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ReleaseComment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "VariantSearch" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "bundle" TEXT NOT NULL,
    "goal" TEXT NOT NULL,
    "focus" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'running',
    "total" INTEGER NOT NULL,
    "holder" TEXT,
    "leasedUntil" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "cases" TEXT NOT NULL,
    "result" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VariantSearch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Variant" (
    "searchId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "recipe" JSONB NOT NULL,
    "source" TEXT,
    "revision" INTEGER,

    CONSTRAINT "Variant_pkey" PRIMARY KEY ("searchId","number")
);

-- CreateTable
CREATE TABLE "VariantTrial" (
    "searchId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "marks" TEXT NOT NULL,

    CONSTRAINT "VariantTrial_pkey" PRIMARY KEY ("searchId","number","position")
);

-- CreateIndex
CREATE INDEX "SandboxAnswer_key_idx" ON "SandboxAnswer"("key");

-- CreateIndex
CREATE INDEX "ReleaseComment_releaseId_id_idx" ON "ReleaseComment"("releaseId", "id");

-- CreateIndex
CREATE INDEX "VariantSearch_project_prompt_startedAt_idx" ON "VariantSearch"("project", "prompt", "startedAt");

-- CreateIndex
CREATE INDEX "VariantSearch_state_idx" ON "VariantSearch"("state");

-- CreateIndex
CREATE INDEX "SandboxCase_project_user_idx" ON "SandboxCase"("project", "user");

-- CreateIndex
CREATE INDEX "SandboxCase_saidAt_idx" ON "SandboxCase"("saidAt");

-- CreateIndex
CREATE INDEX "SandboxRun_state_idx" ON "SandboxRun"("state");

-- AddForeignKey
ALTER TABLE "SandboxAnswer" ADD CONSTRAINT "SandboxAnswer_runId_position_fkey" FOREIGN KEY ("runId", "position") REFERENCES "SandboxCase"("runId", "position") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Variant" ADD CONSTRAINT "Variant_searchId_fkey" FOREIGN KEY ("searchId") REFERENCES "VariantSearch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VariantTrial" ADD CONSTRAINT "VariantTrial_searchId_number_fkey" FOREIGN KEY ("searchId", "number") REFERENCES "Variant"("searchId", "number") ON DELETE CASCADE ON UPDATE CASCADE;
