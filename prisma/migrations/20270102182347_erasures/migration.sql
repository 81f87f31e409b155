-- CreateTable
CREATE TABLE "ErasedCustomer" (
    "key" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ErasedCustomer_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "ErasedRow" (
    "project" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "rowId" TEXT NOT NULL,

    CONSTRAINT "ErasedRow_pkey" PRIMARY KEY ("project","version","rowId")
);

-- CreateIndex
CREATE INDEX "ErasedCustomer_at_idx" ON "ErasedCustomer"("at");
