-- CreateTable
CREATE TABLE "Corpus" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "rows" INTEGER NOT NULL,
    "authorId" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Corpus_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "CorpusRevision" (
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "note" TEXT,
    "columns" TEXT[],
    "pages" TEXT[],
    "rows" INTEGER NOT NULL,
    "added" INTEGER NOT NULL,
    "changed" INTEGER NOT NULL,
    "removed" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CorpusRevision_pkey" PRIMARY KEY ("project","corpus","number")
);

-- CreateTable
CREATE TABLE "CorpusPage" (
    "project" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "ids" TEXT NOT NULL,
    "rows" TEXT NOT NULL,

    CONSTRAINT "CorpusPage_pkey" PRIMARY KEY ("project","key")
);

-- CreateTable
CREATE TABLE "CorpusComment" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "rowId" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "resolvedAt" TIMESTAMPTZ(3),

    CONSTRAINT "CorpusComment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CorpusImport" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'queued',
    "percent" INTEGER NOT NULL DEFAULT 0,
    "outcome" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CorpusImport_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CorpusImportPart" (
    "importId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "CorpusImportPart_pkey" PRIMARY KEY ("importId","position")
);

-- CreateIndex
CREATE INDEX "CorpusRevision_project_fingerprint_idx" ON "CorpusRevision"("project", "fingerprint");

-- CreateIndex
CREATE INDEX "CorpusComment_project_corpus_createdAt_idx" ON "CorpusComment"("project", "corpus", "createdAt");

-- AddForeignKey
ALTER TABLE "CorpusImportPart" ADD CONSTRAINT "CorpusImportPart_importId_fkey" FOREIGN KEY ("importId") REFERENCES "CorpusImport"("id") ON DELETE CASCADE ON UPDATE CASCADE;
