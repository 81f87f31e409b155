-- CreateTable
CREATE TABLE "ObservedPrompt" (
    "project" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "tokens" INTEGER[],
    "spans" INTEGER[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "adoptedAs" TEXT,
    "adoptedRevision" INTEGER,

    CONSTRAINT "ObservedPrompt_pkey" PRIMARY KEY ("project","number")
);
