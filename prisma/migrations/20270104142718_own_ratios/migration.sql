-- AlterTable
ALTER TABLE "Feedback" ADD COLUMN     "events" JSONB,
ADD COLUMN     "scores" JSONB;

-- AlterTable
ALTER TABLE "Rollup" ADD COLUMN     "own" JSONB;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "measuredTo" INTEGER;

-- CreateTable
CREATE TABLE "RatioDefinition" (
    "number" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "settings" JSON NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "retiredAt" TIMESTAMPTZ(3),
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

-- A row is read number by number, and a compressed one would be unpacked for each.
ALTER TABLE "Rollup" SET (toast_tuple_target = 8160);
