/** A database's `user_version` counts how many of these it has had. A released one is never changed: add another. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    opened_by TEXT NOT NULL,
    -- What its users have chosen with commands, as JSON.
    choices TEXT NOT NULL DEFAULT '{}',
    scope TEXT,
    -- What was said in its agent session before it came to us, as JSON.
    prologue TEXT
  ) STRICT;

  -- A scope is an agent in a directory. A session is of no use outside its own.
  CREATE TABLE agent_sessions (
    conversation INTEGER NOT NULL,
    scope TEXT NOT NULL,
    session_id TEXT NOT NULL,
    cwd TEXT NOT NULL,
    used_at INTEGER NOT NULL,
    PRIMARY KEY (conversation, scope),
    UNIQUE (scope, session_id)
  ) STRICT;

  CREATE TABLE standing_approvals (
    conversation INTEGER NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (conversation, subject)
  ) STRICT;

  CREATE TABLE bindings (
    chat TEXT PRIMARY KEY,
    conversation INTEGER NOT NULL,
    language TEXT NOT NULL DEFAULT 'en',
    label TEXT,
    created_at INTEGER NOT NULL,
    touched_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX bindings_by_conversation ON bindings (conversation);

  -- History is messages and replies. What is still to be done with them is in the two small tables, inbox and outbox.
  CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    conversation INTEGER NOT NULL,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    visible INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (chat, key)
  ) STRICT;
  CREATE INDEX messages_by_conversation ON messages (conversation);

  -- Second marks of messages, for platforms that send copies under new ids.
  CREATE TABLE fingerprints (
    seq INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    chat TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    UNIQUE (chat, fingerprint)
  ) STRICT;

  CREATE TABLE replies (
    seq INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    conversation INTEGER NOT NULL,
    at INTEGER NOT NULL,
    visible INTEGER NOT NULL,
    outcome TEXT,
    -- For the answer of a turn, the messages that made its prompt, as JSON.
    prompt TEXT,
    sender TEXT,
    duration_ms INTEGER,
    tokens REAL,
    cost_usd REAL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX replies_by_spender ON replies (sender, at) WHERE tokens > 0 OR cost_usd > 0;
  CREATE INDEX replies_by_chat ON replies (chat, visible);

  CREATE TABLE inbox (
    conversation INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'urgent', 'started')),
    -- For a started command, the messages that make its prompt, as JSON.
    prompt TEXT,
    PRIMARY KEY (conversation, seq)
  ) STRICT, WITHOUT ROWID;

  -- What the running turn of a conversation has produced, in pieces, as JSON.
  CREATE TABLE checkpoints (
    conversation INTEGER NOT NULL,
    events TEXT NOT NULL
  ) STRICT;
  CREATE INDEX checkpoints_by_conversation ON checkpoints (conversation);

  CREATE TABLE outbox (
    chat TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (chat, seq)
  ) STRICT, WITHOUT ROWID;

  -- The messages that a messaging platform is sent: replies as they are split and rendered, and lines of the moment.
  CREATE TABLE sends (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    reply INTEGER,
    state TEXT NOT NULL CHECK (state IN ('pending', 'parked', 'undeliverable', 'sent', 'dropped')),
    at INTEGER NOT NULL,
    message_id TEXT,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX sends_by_chat ON sends (chat, at);
  CREATE INDEX sends_unsent ON sends (chat) WHERE state NOT IN ('sent', 'dropped');

  -- How much of a running turn its chat has been sent, as JSON.
  CREATE TABLE turn_marks (
    chat TEXT PRIMARY KEY,
    body TEXT NOT NULL
  ) STRICT;

  -- Who was admitted or shut out by a command or by pairing. The newest row about a person counts.
  CREATE TABLE people (
    channel TEXT NOT NULL,
    id TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'revoked')),
    name TEXT,
    PRIMARY KEY (channel, id)
  ) STRICT;

  CREATE TABLE pairing_codes (
    channel TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('owner', 'member')),
    offered_at INTEGER NOT NULL
  ) STRICT;

  -- Agent processes that may be alive, so that a new start can end what a killed gateway left.
  CREATE TABLE processes (
    mark TEXT PRIMARY KEY
  ) STRICT;
  `,
  `
  -- The sessions of the built-in agent. Entries before context_from have been summarised, and are kept for people.
  CREATE TABLE llm_sessions (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    title TEXT,
    context_from INTEGER NOT NULL,
    context_tokens INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE llm_entries (
    session TEXT NOT NULL REFERENCES llm_sessions ON DELETE CASCADE,
    position INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, position)
  ) STRICT;
  `,
  `
  CREATE TABLE schedules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    chat TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    -- The message of its latest run.
    last_run INTEGER,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX schedules_by_time ON schedules (due_at);
  `,
  `
  ALTER TABLE bindings ADD COLUMN given_label TEXT;
  CREATE INDEX turns_by_time ON replies (at, outcome, duration_ms, tokens, cost_usd) WHERE prompt IS NOT NULL;
  `,
  `
  -- Until when a platform has asked for quiet, in the chats that share a rate limit.
  CREATE TABLE waits (
    channel TEXT NOT NULL,
    key TEXT NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (channel, key)
  ) STRICT;
  `,
]
