-- CreateTable
CREATE TABLE "Conversation" (
    "id" BIGSERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "life" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "user" TEXT,
    "name" TEXT NOT NULL,
    "length" INTEGER NOT NULL,
    "lastAt" TIMESTAMPTZ(3) NOT NULL,
    "summary" TEXT,
    "summaryThrough" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Conversation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ConversationEvent" (
    "conversationId" BIGINT NOT NULL,
    "position" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "ConversationEvent_pkey" PRIMARY KEY ("conversationId","position")
);

-- CreateTable
CREATE TABLE "StoredReply" (
    "key" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "user" TEXT,
    "digest" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "leaseUntil" TIMESTAMPTZ(3) NOT NULL,
    "body" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "StoredReply_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Action" (
    "id" TEXT NOT NULL,
    "claim" TEXT,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "bundle" TEXT NOT NULL,
    "requestId" TEXT NOT NULL,
    "user" TEXT,
    "conversation" TEXT,
    "subject" TEXT NOT NULL,
    "retryKey" TEXT,
    "state" TEXT NOT NULL,
    "plan" JSONB NOT NULL,
    "content" TEXT NOT NULL,
    "holder" TEXT,
    "leaseUntil" TIMESTAMPTZ(3),
    "decidedBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Action_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ActionAttempt" (
    "actionId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "step" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "transient" BOOLEAN NOT NULL DEFAULT false,
    "snapshot" TEXT NOT NULL,
    "error" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ActionAttempt_pkey" PRIMARY KEY ("actionId","number")
);

-- CreateTable
CREATE TABLE "HeldReply" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "requestId" TEXT NOT NULL,
    "user" TEXT,
    "conversation" TEXT,
    "state" TEXT NOT NULL DEFAULT 'waiting',
    "content" TEXT NOT NULL,
    "decidedBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "HeldReply_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ActionAlert" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "decidedBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ActionAlert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "topics" TEXT[],
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "Plugin" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "installedBy" TEXT NOT NULL,
    "installedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Plugin_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "PluginVersion" (
    "project" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "outline" JSONB NOT NULL,

    CONSTRAINT "PluginVersion_pkey" PRIMARY KEY ("project","fingerprint")
);

-- CreateIndex
CREATE INDEX "Conversation_user_idx" ON "Conversation" USING HASH ("user");

-- CreateIndex
CREATE UNIQUE INDEX "Conversation_key_life_key" ON "Conversation"("key", "life");

-- CreateIndex
CREATE INDEX "StoredReply_createdAt_idx" ON "StoredReply"("createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Action_claim_key" ON "Action"("claim");

-- CreateIndex
CREATE INDEX "Action_subject_createdAt_idx" ON "Action"("subject", "createdAt");

-- CreateIndex
CREATE INDEX "Action_retryKey_idx" ON "Action"("retryKey");

-- CreateIndex
CREATE INDEX "Action_project_environment_name_createdAt_idx" ON "Action"("project", "environment", "name", "createdAt");

-- CreateIndex
CREATE INDEX "Action_project_createdAt_idx" ON "Action"("project", "createdAt");

-- CreateIndex
CREATE INDEX "Action_state_project_createdAt_idx" ON "Action"("state", "project", "createdAt");

-- CreateIndex
CREATE INDEX "HeldReply_project_state_createdAt_idx" ON "HeldReply"("project", "state", "createdAt");

-- CreateIndex
CREATE INDEX "ActionAlert_project_createdAt_idx" ON "ActionAlert"("project", "createdAt");

-- AddForeignKey
ALTER TABLE "ConversationEvent" ADD CONSTRAINT "ConversationEvent_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ActionAttempt" ADD CONSTRAINT "ActionAttempt_actionId_fkey" FOREIGN KEY ("actionId") REFERENCES "Action"("id") ON DELETE CASCADE ON UPDATE CASCADE;
