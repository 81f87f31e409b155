-- CreateTable
CREATE TABLE "Channel" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "given" TEXT NOT NULL,
    "staffed" BOOLEAN NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "apiUrl" TEXT NOT NULL,
    "corpId" TEXT NOT NULL,
    "account" TEXT,
    "secrets" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "cursor" TEXT NOT NULL DEFAULT '',
    "syncToken" TEXT,
    "calledAt" TIMESTAMPTZ(3),
    "syncDueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "syncedAt" TIMESTAMPTZ(3),
    "holder" TEXT,
    "leaseUntil" TIMESTAMPTZ(3),
    "error" JSONB,
    "errorAt" TIMESTAMPTZ(3),
    "toldAt" TIMESTAMPTZ(3),

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChannelMessage" (
    "id" TEXT NOT NULL,
    "position" BIGSERIAL NOT NULL,
    "channelId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "user" TEXT,
    "speaker" TEXT NOT NULL,
    "saidAt" TIMESTAMPTZ(3) NOT NULL,
    "state" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "sends" TIMESTAMPTZ(3)[],
    "requestId" TEXT,
    "error" JSONB,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "holder" TEXT,
    "leaseUntil" TIMESTAMPTZ(3),

    CONSTRAINT "ChannelMessage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChannelFile" (
    "channelId" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,
    "mediaId" TEXT,
    "mediaAt" TIMESTAMPTZ(3),
    "uploadedBy" TEXT NOT NULL,
    "uploadedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ChannelFile_pkey" PRIMARY KEY ("channelId","action")
);

-- CreateIndex
CREATE UNIQUE INDEX "Channel_apiUrl_corpId_account_key" ON "Channel"("apiUrl", "corpId", "account");

-- CreateIndex
CREATE INDEX "ChannelMessage_state_position_idx" ON "ChannelMessage"("state", "position");

-- CreateIndex
CREATE INDEX "ChannelMessage_user_channelId_position_idx" ON "ChannelMessage"("user", "channelId", "position");

-- CreateIndex
CREATE INDEX "ChannelMessage_channelId_position_idx" ON "ChannelMessage"("channelId", "position");

-- CreateIndex
CREATE INDEX "ChannelMessage_channelId_saidAt_idx" ON "ChannelMessage"("channelId", "saidAt");

-- AddForeignKey
ALTER TABLE "ChannelMessage" ADD CONSTRAINT "ChannelMessage_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ChannelFile" ADD CONSTRAINT "ChannelFile_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;
