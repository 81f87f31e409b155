-- CreateTable
CREATE TABLE "Provider" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "sealedKey" TEXT,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Provider_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "ModelSetting" (
    "project" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "switch" TEXT NOT NULL DEFAULT 'auto',
    "inputPrice" DOUBLE PRECISION,
    "outputPrice" DOUBLE PRECISION,
    "cachedPrice" DOUBLE PRECISION,

    CONSTRAINT "ModelSetting_pkey" PRIMARY KEY ("project","model")
);

-- CreateTable
CREATE TABLE "ModelUsage" (
    "project" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "key" TEXT NOT NULL,
    "scenario" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "calls" BIGINT NOT NULL,
    "cacheHits" BIGINT NOT NULL,
    "input" BIGINT NOT NULL,
    "output" BIGINT NOT NULL,
    "cached" BIGINT NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ModelUsage_pkey" PRIMARY KEY ("day","project","key","scenario","model")
);

-- CreateTable
CREATE TABLE "KeyRequests" (
    "key" TEXT NOT NULL,
    "count" BIGINT NOT NULL,

    CONSTRAINT "KeyRequests_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "BreakerReport" (
    "project" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "replica" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "BreakerReport_pkey" PRIMARY KEY ("project","model","replica")
);
