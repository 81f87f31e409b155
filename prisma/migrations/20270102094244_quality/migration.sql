-- CreateTable
CREATE TABLE "QualityWaiver" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "check" TEXT NOT NULL,
    "rows" TEXT[],
    "reason" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "QualityWaiver_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "QualityWaiver_project_corpus_idx" ON "QualityWaiver"("project", "corpus");
