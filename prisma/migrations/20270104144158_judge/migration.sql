-- CreateTable
CREATE TABLE "JudgeUse" (
    "project" TEXT NOT NULL,
    "ratiosOnly" BOOLEAN NOT NULL DEFAULT false,
    "previewAt" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "JudgeUse_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "JudgedPast" (
    "number" INTEGER NOT NULL,

    CONSTRAINT "JudgedPast_pkey" PRIMARY KEY ("number")
);

-- CreateTable
CREATE TABLE "Judgement" (
    "number" INTEGER NOT NULL,
    "requestId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "canary" TEXT,
    "followUntil" TIMESTAMPTZ(3),
    "met" BOOLEAN,
    "dueAt" TIMESTAMPTZ(3),
    "tries" INTEGER NOT NULL DEFAULT 0,
    "failure" TEXT,
    "askedAt" TIMESTAMPTZ(3),
    "reason" TEXT,
    "user" TEXT,
    "conversation" TEXT,

    CONSTRAINT "Judgement_pkey" PRIMARY KEY ("number","requestId","model")
);

-- CreateTable
CREATE TABLE "Label" (
    "number" INTEGER NOT NULL,
    "requestId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "ratio" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "drawn" BOOLEAN NOT NULL,
    "met" BOOLEAN,
    "userId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "heldUntil" TIMESTAMPTZ(3),
    "skippedBy" TEXT[],

    CONSTRAINT "Label_pkey" PRIMARY KEY ("number","requestId")
);

-- CreateIndex
CREATE INDEX "Judgement_number_startedAt_idx" ON "Judgement"("number", "startedAt");

-- CreateIndex
CREATE INDEX "Judgement_number_askedAt_idx" ON "Judgement"("number", "askedAt");

-- CreateIndex
CREATE INDEX "Judgement_project_startedAt_idx" ON "Judgement"("project", "startedAt");

-- CreateIndex
CREATE INDEX "Judgement_project_dueAt_idx" ON "Judgement"("project", "dueAt");

-- CreateIndex
CREATE INDEX "Judgement_project_followUntil_idx" ON "Judgement"("project", "followUntil");

-- CreateIndex
CREATE INDEX "Judgement_project_user_idx" ON "Judgement"("project", "user");

-- CreateIndex
CREATE INDEX "Label_project_ratio_requestId_idx" ON "Label"("project", "ratio", "requestId");
