-- CreateTable
CREATE TABLE "Retention" (
    "project" TEXT NOT NULL,
    "textDays" INTEGER NOT NULL,
    "figureDays" INTEGER NOT NULL,

    CONSTRAINT "Retention_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "RowOrigin" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "rowId" TEXT NOT NULL,
    "user" TEXT,
    "conversation" TEXT,
    "erasedAt" TIMESTAMPTZ(3),

    CONSTRAINT "RowOrigin_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "RowOrigin_project_user_idx" ON "RowOrigin"("project", "user");
