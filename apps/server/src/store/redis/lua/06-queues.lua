-- The calls on lease queues. A target is {queue, tag, delay, deduplication scope}; a receipt is {id, token, ms}.
-- An absent text is '', and an absent token is -1.

-- Gives the payload's id and the item's, those of the first for a duplicate; or nothing if the queue is closed.
local function place(payload, group, dedupId, target, position)
  local queue = queueNamed(target[1])
  if not queue then return nil end
  local scope, key = target[4], nil
  if scope ~= '' and dedupId ~= '' then
    key = queue.id .. ' ' .. (queue.record.purges or '') .. ' ' .. (scope == 'group' and group or '') .. ' ' .. dedupId
    local earlier = recall(key)
    if earlier then return earlier[2], earlier[3] end
  end
  local id = addItem(queue, payload, target[2], position, group, target[3]).id
  if key then remember(key, payload, id) end
  return payload, id
end

-- An entry is {payload id, size, text number, group, deduplication id, target}.
function calls.append(entries)
  local lack = lackOfRoom()
  if lack then return { full = lack } end
  local results = {}
  for at, entry in ipairs(entries) do
    offerBody(entry[1], entry[2], entry[3])
    local payload, id = place(entry[1], entry[4], entry[5], entry[6], 0)
    results[at] = payload and { payload, id } or false
  end
  return results
end

local function view(item)
  return { item.id, item.payload, item.tag, item.position, item.leases, item.firstLeasedAt, item.source }
end

local function redeem(queue, receipt)
  local item = queue and get(queue.items, receipt[1])
  if not item then return nil, 'missing' end
  if receipt[2] >= 0 and receipt[2] ~= item.leases then return nil, 'expired' end
  return item
end

-- Each of these offers ready items while `take` returns true, and gives false once it has not.
local function offerFresh(queue, take, wanted)
  local record = queue.record
  while record.fresh > 0 do
    local from = record.cursor
    for id = from, fetchRange(queue, from, wanted) do
      record.cursor = id + 1
      local item = queue.items.known[id]
      if not item or item.status ~= FRESH then budget = budget - 1 elseif not take(item) then return false end
    end
    records.changed[queue.id] = record
    if budget <= 0 then return false end
  end
  return true
end

local function offerLine(queue, take, wanted)
  while queue.record.inLine > 0 do
    flush(queue.line)
    for _, member in ipairs(call('ZRANGE', queue.line.key, 0, wanted - 1)) do
      local id = queue.groups and get(queue.groups, member)[1] or tonumber(member)
      while id ~= 0 do
        local item = get(queue.items, id)
        if item.status >= HELD then break end
        id = item.after
        if not take(item) then return false end
      end
    end
  end
  return true
end

local function deadLetter(queue, item, rule)
  local destination = queueNamed(rule[1])
  if not destination or destination == queue then return false end
  local moved = addItem(destination, item.payload, item.tag, item.position, item.group, 0)
  moved.leases, moved.firstLeasedAt, moved.source = item.leases, item.firstLeasedAt, rule[3]
  removeItem(queue, item)
  return true
end

local function stillHeld(queue, sighting)
  if not sighting then return nil end
  local items = {}
  for at, receipt in ipairs(sighting[4]) do
    items[at] = redeem(queue, receipt)
    if not items[at] or items[at].status ~= HELD then return nil end
  end
  return items
end

-- -1 if the queue is empty.
local function nextInMs(queue)
  local record, soonest = queue.record, math.huge
  if record.fresh + record.inLine > 0 then return 0 end
  for which = 1, 2 do
    if record.hidden[which] > 0 then soonest = math.min(soonest, record.hiddenUntil[which] - queue.clocks[which]) end
  end
  return soonest == math.huge and -1 or math.max(soonest, 0)
end

local function watch(queue)
  local record = queue.record
  record.watchers = record.watchers or {}
  if record.watchers[batch.replica] then return end
  record.watchers[batch.replica] = true
  records.changed[queue.id] = record
end

-- A dead-letter rule is {queue, most leases, source}, or false. Gives {time until the next, item…}.
function calls.lease(id, max, holdMs, rule, attemptId, watching)
  local queue = queueNamed(id)
  if not queue then return { -1 } end
  if watching then watch(queue) end
  if not catchUp(queue) then return { 0 } end
  local freeAt, result, receipts = queue.clocks[1] + holdMs, { 0 }, {}
  local attemptKey = attemptId ~= '' and id .. ' attempt ' .. attemptId
  local function hold(item)
    setStatus(queue, item, HELD, freeAt)
    result[#result + 1] = view(item)
  end
  local function take(item)
    if rule and item.leases >= rule[2] and deadLetter(queue, item, rule) then
      budget = budget - 2
      return budget > 0
    end
    item.leases = item.leases + 1
    if item.firstLeasedAt == 0 then item.firstLeasedAt = now end
    hold(item)
    if attemptKey then receipts[#receipts + 1] = { item.id, item.leases } end
    return #result <= max
  end

  local repeated = attemptKey and stillHeld(queue, recall(attemptKey))
  if repeated then
    for _, item in ipairs(repeated) do hold(item) end
  else
    -- A lease of no length would otherwise be offered the same item for ever.
    local first, second = offerLine, offerFresh
    if holdMs == 0 then first, second = offerFresh, offerLine end
    if first(queue, take, max) then second(queue, take, max) end
    if #receipts > 0 then remember(attemptKey, '', 0, receipts) end
  end
  -- What came in this very batch and is gone again needs no hint.
  local unclaimed = (reply.ready[id] or 0) - (#result - 1)
  reply.ready[id] = unclaimed > 0 and unclaimed or nil
  result[1] = nextInMs(queue)
  return result
end

local function redeemEach(queue, receipts, use)
  local ids, outcomes = {}, {}
  for at = 1, #receipts do ids[at] = receipts[at][1] end
  if queue then fetch(queue.items, ids) end
  for at = 1, #receipts do
    local item, refusal = redeem(queue, receipts[at])
    outcomes[at] = refusal or use(item, receipts[at][3]) or 'done'
  end
  return outcomes
end

function calls.acknowledge(id, receipts)
  local queue = queueNamed(id)
  local outcomes = redeemEach(queue, receipts, function(item)
    if queue.groups and (item.status ~= HELD or item.freeAt <= queue.clocks[1]) then return 'expired' end
    removeItem(queue, item)
  end)
  if queue and queue.groups and queue.record.inLine > 0 then announce(queue, 1) end
  return outcomes
end

function calls.hide(id, receipts, held)
  local queue, status = queueNamed(id), held and HELD or DELAYED
  if queue then announce(queue, 1) end
  return redeemEach(queue, receipts, function(item, ms) setStatus(queue, item, status, queue.clocks[status - 1] + ms) end)
end

function calls.transfer(id, receipt, target)
  local queue = queueNamed(id)
  local item, refusal = redeem(queue, receipt)
  if not item then return refusal end
  local destination = queueNamed(target[1])
  if not destination then return 'closed' end
  addItem(destination, item.payload, target[2], item.position, item.group, target[3])
  removeItem(queue, item)
  if queue.groups then announce(queue, 1) end
  return 'done'
end

-- Gives {ready, held, delayed}, or false if it must be asked again.
function calls.count(id)
  local queue = queueNamed(id)
  if not queue then return { 0, 0, 0 } end
  if not catchUp(queue) then return false end
  local held, delayed = unpack(queue.record.hidden)
  return { queue.record.size - held - delayed, held, delayed }
end

-- Gives {id to go on from or 0, item…}, each item followed by its status and the time until it is free.
function calls.peek(id, from, limit)
  local queue = queueNamed(id)
  if not queue or queue.record.size == 0 then return { 0 } end
  local record = queue.record
  local result = { math.max(from, record.oldest) }
  if not catchUp(queue) then return result end
  while result[1] <= record.last and budget > 0 do
    budget = budget - 100
    for itemId = result[1], fetchRange(queue, result[1], 100) do
      local item = queue.items.known[itemId]
      result[1] = itemId + 1
      if item then
        local peeked = view(item)
        peeked[8], peeked[9] = item.status, item.status >= HELD and item.freeAt - queue.clocks[item.status - 1] or 0
        result[#result + 1] = peeked
        if #result > limit then return result end
      end
    end
  end
  if result[1] > record.last then result[1] = 0 end
  return result
end

function calls.purge(id)
  local queue = queueNamed(id)
  if not queue then return true end
  discardItems(queue)
  queue.record.purges = (queue.record.purges or 0) + 1
  records.changed[id] = queue.record
  return true
end

local function openQueue(settings)
  local record = get(records, settings.id) or { ordered = settings.ordered, realTimeLeases = settings.realTimeLeases }
  if record.retentionMs == settings.retentionMs then return end
  record.retentionMs = settings.retentionMs
  put(records, settings.id, record)
  if record.scheduled then
    due.changed['q' .. settings.id] = now
    sweepWithin(0)
  end
end

local function closeQueue(id)
  local record = get(records, id)
  if not record then return end
  if record.last then discardItems(queueNamed(id)) end
  if record.scheduled then due.changed['q' .. id] = false end
  opened[id] = nil
  put(records, id, false)
end
