-- DropTable
DROP TABLE "KeyRequests";

-- CreateTable
CREATE TABLE "KeyAllowance" (
    "key" TEXT NOT NULL,
    "fullAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "KeyAllowance_pkey" PRIMARY KEY ("key")
);
