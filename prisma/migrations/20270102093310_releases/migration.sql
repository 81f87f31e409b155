-- CreateTable
CREATE TABLE "Release" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "number" INTEGER NOT NULL DEFAULT 0,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "contents" JSONB NOT NULL,
    "note" TEXT,
    "openedById" TEXT NOT NULL,
    "openedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "choice" JSONB,
    "testers" TEXT[],
    "admittedById" TEXT,
    "baselineId" TEXT,
    "terms" JSONB,
    "salt" TEXT NOT NULL,
    "percent" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "shares" JSONB NOT NULL DEFAULT '[]',
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "startedAt" TIMESTAMPTZ(3),
    "liveAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Signature" (
    "releaseId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "reason" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Signature_pkey" PRIMARY KEY ("releaseId","digest","userId")
);

-- CreateTable
CREATE TABLE "Withdrawal" (
    "project" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "userId" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Withdrawal_pkey" PRIMARY KEY ("project","fingerprint")
);

-- CreateIndex
CREATE INDEX "Release_project_environment_prompt_state_idx" ON "Release"("project", "environment", "prompt", "state");

-- CreateIndex
CREATE INDEX "Release_project_number_idx" ON "Release"("project", "number");

-- CreateIndex
CREATE INDEX "Release_state_idx" ON "Release"("state");
