-- AlterTable
ALTER TABLE "Feedback" ADD COLUMN     "events" JSONB,
ADD COLUMN     "scores" JSONB;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "measuredTo" INTEGER;

-- CreateTable
CREATE TABLE "OwnRollup" (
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
    "page" INTEGER NOT NULL,

    CONSTRAINT "OwnRollup_pkey" PRIMARY KEY ("project","minutes","start","environment","prompt","bundle","arm","channel","scenario","model","page")
);

-- CreateTable
CREATE TABLE "RatioDefinition" (
    "number" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "settings" JSON NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "retiredAt" TIMESTAMPTZ(3),
    "outOf" TEXT NOT NULL,
    "firstTurnAt" TIMESTAMPTZ(3) NOT NULL,
    "countedFrom" TIMESTAMPTZ(3),
    "counted" INTEGER NOT NULL DEFAULT 0,
    "toCount" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "RatioDefinition_pkey" PRIMARY KEY ("number")
);

-- CreateTable
CREATE TABLE "RatioClock" (
    "id" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,

    CONSTRAINT "RatioClock_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UnmeasuredTurn" (
    "requestId" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "project" TEXT NOT NULL,
    "measuredTo" INTEGER NOT NULL,

    CONSTRAINT "UnmeasuredTurn_pkey" PRIMARY KEY ("requestId")
);

-- CreateTable
CREATE TABLE "LateMeasure" (
    "requestId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "count" DOUBLE PRECISION NOT NULL,
    "total" DOUBLE PRECISION NOT NULL,
    "countBeforeGuards" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "LateMeasure_pkey" PRIMARY KEY ("requestId","number")
);

-- CreateIndex
CREATE INDEX "RatioDefinition_project_id_idx" ON "RatioDefinition"("project", "id");

-- CreateIndex
CREATE INDEX "LateMeasure_number_startedAt_idx" ON "LateMeasure"("number", "startedAt");
