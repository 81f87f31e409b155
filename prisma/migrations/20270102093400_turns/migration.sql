-- CreateTable
CREATE TABLE "Turn" (
    "requestId" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "release" TEXT NOT NULL,
    "arm" TEXT NOT NULL,
    "canary" TEXT,
    "key" TEXT,
    "user" TEXT,
    "conversation" TEXT,
    "channel" TEXT NOT NULL,
    "scenario" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "latencyMs" DOUBLE PRECISION NOT NULL,
    "firstTokenMs" DOUBLE PRECISION,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cost" DOUBLE PRECISION,
    "error" TEXT,
    "measures" JSON NOT NULL,
    "guards" TEXT NOT NULL,
    "question" TEXT NOT NULL,
    "reply" TEXT NOT NULL,
    "trace" TEXT NOT NULL,

    CONSTRAINT "Turn_pkey" PRIMARY KEY ("requestId","startedAt")
) PARTITION BY RANGE ("startedAt");

-- CreateTable
CREATE TABLE "Rollup" (
    "project" TEXT NOT NULL,
    "minutes" INTEGER NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "arm" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "scenario" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "tally" DOUBLE PRECISION[],

    CONSTRAINT "Rollup_pkey" PRIMARY KEY ("project","minutes","start","environment","prompt","bundle","arm","channel","scenario","model")
);

-- CreateTable
CREATE TABLE "Feedback" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "requestId" TEXT NOT NULL,
    "canary" TEXT,
    "user" TEXT,
    "conversation" TEXT,
    "rating" INTEGER,
    "comment" TEXT,
    "completed" BOOLEAN,
    "escalated" BOOLEAN,
    "clicked" BOOLEAN,

    CONSTRAINT "Feedback_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Turn_project_startedAt_idx" ON "Turn"("project", "startedAt");

-- CreateIndex
CREATE INDEX "Turn_project_prompt_startedAt_idx" ON "Turn"("project", "prompt", "startedAt");

-- CreateIndex
CREATE INDEX "Feedback_requestId_idx" ON "Feedback"("requestId");

-- CreateIndex
CREATE INDEX "Feedback_project_at_idx" ON "Feedback"("project", "at");

-- CreateIndex
CREATE INDEX "Feedback_canary_idx" ON "Feedback"("canary");

CREATE INDEX "Turn_user_idx" ON "Turn"("user", "startedAt") WHERE "user" IS NOT NULL;
CREATE INDEX "Turn_conversation_idx" ON "Turn"("conversation", "startedAt") WHERE "conversation" IS NOT NULL;
CREATE INDEX "Turn_canary_idx" ON "Turn"("canary", "startedAt") WHERE "canary" IS NOT NULL;
