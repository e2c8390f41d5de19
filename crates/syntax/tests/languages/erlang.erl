-module(«module|till»). % ghost
-include(«include|"ghost.hrl"»).
-export([«ref|ring»/1]).
-define(«macro|LIMIT», 3).
-record(«struct|drawer», {«member drawer/cash|cash» = 0, «member|owner»}).
-spec «prototype|ring»(term()) ->
    ok.
«function|ring»({«parameter ring/Item|Item», _}) when Item#drawer.cash > 1.5 ->
    «local|Quote» = $", «local|Percent» = $%,
    {ok, «local|Line»} = «ref in ring|read»("ghost \" .
    ghost"),
    [Quote, Percent, $\', Line];
ring(«parameter|Other») ->
    «ref in ring|Other».
'«function|odd name»'() -> ok.
