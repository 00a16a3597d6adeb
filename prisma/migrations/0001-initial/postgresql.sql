-- CreateTable
CREATE TABLE "events" (
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "type" TEXT NOT NULL,
    "callId" TEXT,
    "body" TEXT NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "attachments" (
    "id" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "attachments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" TEXT,
    "passwordHash" TEXT,
    "invited" BOOLEAN NOT NULL DEFAULT false,
    "identity" TEXT,
    "knownBrowser" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "disabledAt" TIMESTAMP(3),

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "repo" TEXT,
    "root" TEXT,
    "maps" TEXT NOT NULL,
    "owner" TEXT,
    "lastCloned" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tokens" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "via" TEXT NOT NULL,
    "label" TEXT,
    "issuedBy" TEXT,
    "userId" TEXT,
    "agentId" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3),

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "calls" (
    "seq" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "actionClass" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "repo" TEXT,
    "branch" TEXT,
    "remote" TEXT,
    "node" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "decidedAt" TIMESTAMP(3),
    "idempotencyKey" TEXT,
    "searchText" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "calls_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "deciders" (
    "by" TEXT NOT NULL,
    "callSeq" INTEGER NOT NULL,

    CONSTRAINT "deciders_pkey" PRIMARY KEY ("callSeq","by")
);

-- CreateTable
CREATE TABLE "joined_keys" (
    "key" TEXT NOT NULL,
    "bodyHash" TEXT NOT NULL,
    "callId" TEXT NOT NULL,

    CONSTRAINT "joined_keys_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "hosts" (
    "name" TEXT NOT NULL,
    "folderId" TEXT NOT NULL,
    "keyAdvice" TEXT,
    "version" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "workspaces" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "seenAt" TIMESTAMP(3) NOT NULL,
    "freeBytes" DOUBLE PRECISION NOT NULL,
    "memoryBytes" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "hosts_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "shared_key" (
    "pem" TEXT NOT NULL,
    "origin" TEXT NOT NULL,

    CONSTRAINT "shared_key_pkey" PRIMARY KEY ("pem")
);

-- CreateTable
CREATE TABLE "channels" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "callsUpTo" INTEGER NOT NULL,
    "checkpointUpTo" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "disabledAt" TIMESTAMP(3),

    CONSTRAINT "channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" TEXT NOT NULL,
    "channelId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "outcome" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "attemptedAt" TIMESTAMP(3),
    "nextAttemptAt" TIMESTAMP(3),

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "trusted_config" (
    "id" TEXT NOT NULL,
    "repo" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "valueHash" TEXT NOT NULL,
    "trustedBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "trusted_config_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "repositories" (
    "node" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "lastCallAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "repositories_pkey" PRIMARY KEY ("node","path")
);

-- CreateTable
CREATE TABLE "branch_tips" (
    "node" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "commit" TEXT NOT NULL,

    CONSTRAINT "branch_tips_pkey" PRIMARY KEY ("node","gitDir","branch")
);

-- CreateTable
CREATE TABLE "watch_cursors" (
    "node" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "watch_cursors_pkey" PRIMARY KEY ("node")
);

-- CreateTable
CREATE TABLE "watched_git_dirs" (
    "node" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "recentMoves" TEXT NOT NULL,

    CONSTRAINT "watched_git_dirs_pkey" PRIMARY KEY ("node","gitDir")
);

-- CreateTable
CREATE TABLE "rules" (
    "id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "definition" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3),
    "fromCall" TEXT,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "rules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "pauses" (
    "agent" TEXT NOT NULL,
    "pausedBy" TEXT NOT NULL,
    "pausedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "pauses_pkey" PRIMARY KEY ("agent")
);

-- CreateIndex
CREATE INDEX "events_callId_seq_idx" ON "events"("callId", "seq");

-- CreateIndex
CREATE INDEX "events_type_seq_idx" ON "events"("type", "seq");

-- CreateIndex
CREATE INDEX "attachments_hash_idx" ON "attachments"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE UNIQUE INDEX "users_identity_key" ON "users"("identity");

-- CreateIndex
CREATE UNIQUE INDEX "agents_name_key" ON "agents"("name");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "tokens"("hash");

-- CreateIndex
CREATE INDEX "tokens_userId_idx" ON "tokens"("userId");

-- CreateIndex
CREATE INDEX "tokens_agentId_idx" ON "tokens"("agentId");

-- CreateIndex
CREATE UNIQUE INDEX "calls_id_key" ON "calls"("id");

-- CreateIndex
CREATE UNIQUE INDEX "calls_idempotencyKey_key" ON "calls"("idempotencyKey");

-- CreateIndex
CREATE INDEX "calls_status_seq_idx" ON "calls"("status", "seq");

-- CreateIndex
CREATE INDEX "calls_tool_seq_idx" ON "calls"("tool", "seq");

-- CreateIndex
CREATE INDEX "calls_actionClass_seq_idx" ON "calls"("actionClass", "seq");

-- CreateIndex
CREATE INDEX "calls_agent_seq_idx" ON "calls"("agent", "seq");

-- CreateIndex
CREATE INDEX "calls_remote_seq_idx" ON "calls"("remote", "seq");

-- CreateIndex
CREATE INDEX "deliveries_channelId_type_createdAt_idx" ON "deliveries"("channelId", "type", "createdAt");

-- CreateIndex
CREATE INDEX "deliveries_channelId_nextAttemptAt_idx" ON "deliveries"("channelId", "nextAttemptAt");

-- CreateIndex
CREATE UNIQUE INDEX "trusted_config_repo_key_valueHash_key" ON "trusted_config"("repo", "key", "valueHash");

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "channels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
