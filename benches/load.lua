-- A wrk script: mixed searches and pages, for a server that holds LLVM's llvm/lib and llvm/include.
--
--   wrk -t2 -c64 -d30s --timeout 10s --latency -s benches/load.lua http://127.0.0.1:8080
--
-- Exits with 1 if a request failed, timed out or got a status of 400 or above.

local queries = {
  "defs:ResultReg",
  "defs:SelectionDAG",
  "refs:getReg",
  "refs:createResultReg",
  "register",
  "getReg*",
  "*RegClass",
  '"MI.getOperand"',
  '"return nullptr"',
  "(spill OR reload) AND frame -thumb",
  "refs:getReg path:Target/ARM type:cxx",
  "path:FastISel",
  'text:"MI.getOperand(0)"',
  [[re:/Reg[A-Z]\w+Class/]],
}

local files = {
  "llvm/lib/CodeGen/MachineInstr.cpp",
  "llvm/lib/CodeGen/SelectionDAG/FastISel.cpp",
  "llvm/lib/CodeGen/SelectionDAG/DAGCombiner.cpp",
  "llvm/lib/Target/PowerPC/PPCMIPeephole.cpp",
  "llvm/include/llvm/CodeGen/MachineOperand.h",
}

local folders = { "llvm/lib/CodeGen/", "llvm/lib/Target/", "llvm/lib/Target/ARM/" }

local prefixes = { "getR", "Machine", "createRes", "SelectionD" }

-- Each kind of request: its share of the whole, its target, and what fills the target's gap.
local mix = {
  { share = 5, target = "/api/v1/search?maxresults=25&maxhitsperfile=10&full=%s", values = queries },
  { share = 3, target = "/api/fathom/v1/search?line_limit=10&context=1&q=%s", values = queries },
  { share = 5, target = "/search?xrd=1&full=%s", values = queries },
  { share = 2, target = "/api/v1/suggest?field=defs&defs=%s", values = prefixes },
  { share = 2, target = "/xref/%s", values = files },
  { share = 2, target = "/more/%s?refs=getReg", values = files },
  { share = 1, target = "/xref/%s", values = folders },
}

local function escape(text)
  return (text:gsub("[^%w/._-]", function(character)
    return string.format("%%%02X", character:byte())
  end))
end

local thread_count = 0

-- Gives each thread a sequence of its own, and the same one in every run.
function setup(thread)
  thread_count = thread_count + 1
  thread:set("seed", thread_count)
end

-- A list of ready requests for each kind, once for each of its shares.
local kinds = {}

function init()
  math.randomseed(seed)
  local base = wrk.path:gsub("/$", "")
  for _, kind in ipairs(mix) do
    local requests = {}
    for index, value in ipairs(kind.values) do
      requests[index] = wrk.format("GET", base .. kind.target:format(escape(value)))
    end
    for _ = 1, kind.share do
      table.insert(kinds, requests)
    end
  end
end

local function any_of(list)
  return list[math.random(#list)]
end

function request()
  return any_of(any_of(kinds))
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  io.write(string.format("Failed requests: %d of %d\n", failed, summary.requests))
  if failed > 0 then
    os.exit(1)
  end
end
