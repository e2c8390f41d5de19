--[==[ ghost ]] ghost ]==]
local «variable|Shelf» = require(«include|"ghost.ghost"»)
«variable|limit» = «number|0x1p4» -- ghost

function Shelf.jars:«function Shelf::jars::put|put»(«parameter|jar», ...)
  local «local|text», «local|other» <const> = «string|[[ghost " ghost]]», 'ghost \' ghost'
  text = nil
  for «local|i» = 1, limit do end
  for «local|key», «local|row» in «ref in put|pairs»(jar) do goto done end
  ::«label|done»::
end

local function «function|weigh»() return function(«parameter|n») return «ref in weigh|n» end end
Shelf.«function Shelf::empty|empty» = function() local «local|count» end
return { «function|open» = function() end, size = «ref in -|limit» }
