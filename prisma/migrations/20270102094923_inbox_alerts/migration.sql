-- DropTable
DROP TABLE "ActionAlert";

-- CreateTable
CREATE TABLE "InboxAlert" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "decidedBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "InboxAlert_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "InboxAlert_project_createdAt_idx" ON "InboxAlert"("project", "createdAt");
