-- AlterTable
ALTER TABLE "Release" ADD COLUMN     "mismatchAccepted" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "nextLookAt" TIMESTAMPTZ(3),
ADD COLUMN     "verdict" JSONB;

-- CreateTable
CREATE TABLE "CanaryBlock" (
    "releaseId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,
    "counts" JSONB NOT NULL,
    "complete" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "CanaryBlock_pkey" PRIMARY KEY ("releaseId","position")
);

-- CreateTable
CREATE TABLE "CanaryUnit" (
    "releaseId" TEXT NOT NULL,
    "unit" TEXT NOT NULL,
    "conversation" TEXT NOT NULL,
    "block" INTEGER NOT NULL,
    "canary" BOOLEAN NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CanaryUnit_pkey" PRIMARY KEY ("releaseId","unit")
);

-- CreateTable
CREATE TABLE "SandboxRun" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "baseline" TEXT,
    "state" TEXT NOT NULL DEFAULT 'running',
    "total" INTEGER NOT NULL,
    "report" JSONB,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "SandboxRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SandboxCase" (
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "question" TEXT NOT NULL,
    "candidate" TEXT,
    "live" TEXT,

    CONSTRAINT "SandboxCase_pkey" PRIMARY KEY ("runId","position")
);

-- CreateIndex
CREATE INDEX "CanaryUnit_releaseId_block_idx" ON "CanaryUnit"("releaseId", "block");

-- CreateIndex
CREATE INDEX "SandboxRun_releaseId_startedAt_idx" ON "SandboxRun"("releaseId", "startedAt");

-- CreateIndex
CREATE INDEX "Release_nextLookAt_idx" ON "Release"("nextLookAt");

-- AddForeignKey
ALTER TABLE "SandboxCase" ADD CONSTRAINT "SandboxCase_runId_fkey" FOREIGN KEY ("runId") REFERENCES "SandboxRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;
