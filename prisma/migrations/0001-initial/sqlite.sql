-- CreateTable
CREATE TABLE "events" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "type" TEXT NOT NULL,
    "callId" TEXT,
    "body" TEXT NOT NULL,
    "hash" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "attachments" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "email" TEXT NOT NULL,
    "role" TEXT,
    "passwordHash" TEXT,
    "invited" BOOLEAN NOT NULL DEFAULT false,
    "identity" TEXT,
    "knownBrowser" TEXT,
    "createdAt" DATETIME NOT NULL,
    "disabledAt" DATETIME
);

-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "repo" TEXT,
    "root" TEXT,
    "maps" TEXT NOT NULL,
    "owner" TEXT,
    "lastCloned" TEXT,
    "createdAt" DATETIME NOT NULL,
    "revokedAt" DATETIME
);

-- CreateTable
CREATE TABLE "tokens" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "via" TEXT NOT NULL,
    "label" TEXT,
    "issuedBy" TEXT,
    "userId" TEXT,
    "agentId" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    CONSTRAINT "tokens_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "tokens_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "calls" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "actionClass" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "repo" TEXT,
    "branch" TEXT,
    "remote" TEXT,
    "node" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "decidedAt" DATETIME,
    "idempotencyKey" TEXT,
    "searchText" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "state" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "deciders" (
    "by" TEXT NOT NULL,
    "callSeq" INTEGER NOT NULL,

    PRIMARY KEY ("callSeq", "by")
);

-- CreateTable
CREATE TABLE "joined_keys" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "bodyHash" TEXT NOT NULL,
    "callId" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "hosts" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "folderId" TEXT NOT NULL,
    "keyAdvice" TEXT,
    "version" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "workspaces" TEXT NOT NULL,
    "startedAt" DATETIME NOT NULL,
    "seenAt" DATETIME NOT NULL,
    "freeBytes" REAL NOT NULL,
    "memoryBytes" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "shared_key" (
    "pem" TEXT NOT NULL PRIMARY KEY,
    "origin" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "channels" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "callsUpTo" INTEGER NOT NULL,
    "checkpointUpTo" INTEGER NOT NULL DEFAULT 0,
    "createdAt" DATETIME NOT NULL,
    "disabledAt" DATETIME
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "channelId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "outcome" TEXT,
    "createdAt" DATETIME NOT NULL,
    "attemptedAt" DATETIME,
    "nextAttemptAt" DATETIME,
    CONSTRAINT "deliveries_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "channels" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "trusted_config" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "repo" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "valueHash" TEXT NOT NULL,
    "trustedBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "repositories" (
    "node" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "lastCallAt" DATETIME NOT NULL,

    PRIMARY KEY ("node", "path")
);

-- CreateTable
CREATE TABLE "branch_tips" (
    "node" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "commit" TEXT NOT NULL,

    PRIMARY KEY ("node", "gitDir", "branch")
);

-- CreateTable
CREATE TABLE "watch_cursors" (
    "node" TEXT NOT NULL PRIMARY KEY,
    "seq" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "watched_git_dirs" (
    "node" TEXT NOT NULL,
    "gitDir" TEXT NOT NULL,
    "recentMoves" TEXT NOT NULL,

    PRIMARY KEY ("node", "gitDir")
);

-- CreateTable
CREATE TABLE "rules" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "position" INTEGER NOT NULL,
    "definition" TEXT NOT NULL,
    "expiresAt" DATETIME,
    "fromCall" TEXT,
    "author" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "pauses" (
    "agent" TEXT NOT NULL PRIMARY KEY,
    "pausedBy" TEXT NOT NULL,
    "pausedAt" DATETIME NOT NULL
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
