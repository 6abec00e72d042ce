-- A document is stored as its revision, a space, and its JSON. Each commit is also an entry in the stream `changes`,
-- under a random token, from which other replicas catch up.
local CHANGES_KEPT, CHANGE_BYTES_KEPT = 5000, 2 ^ 21
local documents = hash('documents', asItIs, asItIs)

local function recordCommit(revision, changes)
  state.revision, state.token = revision, batch.replica .. '.' .. whole(batch.number)
  call('XADD', prefix .. 'changes', 'MAXLEN', '~', CHANGES_KEPT, whole(revision) .. '-1', 'token', state.token, 'changes', changes)
  -- Commits can be large. Each time that many bytes have been added, what came before them goes.
  state.changeBytes = (state.changeBytes or 0) + #changes
  if state.changeBytes > CHANGE_BYTES_KEPT then
    call('XTRIM', prefix .. 'changes', 'MINID', whole(state.changesFrom or 0))
    state.changesFrom, state.changeBytes = revision, 0
  end
  wrote = true
end

if not state.revision then recordCommit(0, '[]') end

-- An expectation is {key, revision}; a write is {key, text number or 0}. The writes also come as one text, for the
-- stream, because Lua is slow to join many.
-- Gives the commit's revision, 0 if it wrote no document, or false if an expectation failed.
function calls.commit(expectations, writes, changesNumber, toOpen, toClose)
  if batch.outOfMemory and #toClose == 0 then return { full = 'memory' } end
  local keys = {}
  for at, expectation in ipairs(expectations) do keys[at] = expectation[1] end
  fetch(documents, keys)
  for _, expectation in ipairs(expectations) do
    local text = documents.known[expectation[1]]
    if (text and tonumber(text:match('^%d+')) or 0) ~= expectation[2] then return false end
  end

  for _, settings in ipairs(toOpen) do openQueue(settings) end
  for _, id in ipairs(toClose) do closeQueue(id) end
  if #writes == 0 then return 0 end
  local revision = state.revision + 1
  local stamp = whole(revision) .. ' '
  for _, write in ipairs(writes) do
    local json = ARGV[write[2]]
    put(documents, write[1], json and stamp .. json or false)
  end
  recordCommit(revision, ARGV[changesNumber])
  return revision
end

function calls.refresh()
  return true
end
