-- AlterTable
ALTER TABLE "Release" ADD COLUMN     "emergency" TEXT,
ADD COLUMN     "promotedFromId" TEXT,
ADD COLUMN     "ratifiedAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "Committee" (
    "project" TEXT NOT NULL,
    "seats" JSONB NOT NULL,
    "quorum" INTEGER NOT NULL,
    "votingTime" TEXT NOT NULL,

    CONSTRAINT "Committee_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "Motion" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompts" TEXT[],
    "proposals" JSONB NOT NULL,
    "checklist" JSONB NOT NULL,
    "policy" JSONB,
    "waived" JSONB NOT NULL,
    "reason" TEXT,
    "revisesId" TEXT,
    "needsLegal" BOOLEAN NOT NULL,
    "quorum" INTEGER NOT NULL,
    "votes" JSONB NOT NULL DEFAULT '[]',
    "chosenId" TEXT,
    "openedById" TEXT NOT NULL,
    "openedByName" TEXT NOT NULL,
    "openedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deadline" TIMESTAMPTZ(3) NOT NULL,
    "decidedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Motion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Meeting" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "heldAt" TIMESTAMPTZ(3) NOT NULL,
    "attendees" TEXT[],
    "notes" TEXT NOT NULL DEFAULT '',
    "closedAt" TIMESTAMPTZ(3),
    "record" JSONB,

    CONSTRAINT "Meeting_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Motion_state_idx" ON "Motion"("state");

-- CreateIndex
CREATE INDEX "Motion_proposals_idx" ON "Motion" USING GIN ("proposals" jsonb_path_ops);

-- CreateIndex
CREATE UNIQUE INDEX "Motion_project_number_key" ON "Motion"("project", "number");

-- CreateIndex
CREATE UNIQUE INDEX "Meeting_project_number_key" ON "Meeting"("project", "number");
