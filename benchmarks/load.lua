-- For wrk: send the requests in a file in turn, each with a new idempotency key in place of @KEY@.
local before, after, sent, prefix = {}, {}, 0, ""

function init(args)
  local all = io.open(args[1], "rb"):read("*a")
  for head, tail in all:gmatch("(.-)@KEY@(.-)@END@") do
    table.insert(before, head)
    table.insert(after, tail)
  end
  prefix = args[2]
end

function request()
  sent = sent + 1
  local which = sent % #before + 1
  return before[which] .. prefix .. sent .. after[which]
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, summary.duration, latency:percentile(99), failed)
end
