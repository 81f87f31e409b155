-- CreateTable
CREATE TABLE "Prompt" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "name" TEXT,
    "description" TEXT,
    "model" TEXT NOT NULL,
    "tags" TEXT[],
    "corpora" TEXT[],
    "prompts" TEXT[],
    "routeTags" TEXT[],
    "searchText" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Prompt_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "PromptRevision" (
    "project" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "note" TEXT,
    "restores" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PromptRevision_pkey" PRIMARY KEY ("project","prompt","number")
);

-- CreateIndex
CREATE INDEX "PromptRevision_project_fingerprint_idx" ON "PromptRevision"("project", "fingerprint");
