«variable|limit» <- 3 # ghost
source(«include|"ghost.R"»)
«function|ring.up» <- «directive|function»(«parameter ring.up/item|item», «parameter|n» = c(1, 2), ...) {
  «local|text» <- paste("ghost \" }", 'ghost', r"-(ghost )" ghost)-",
    sep = "")
  text <- «ref|is.function»(item)
  «ref in ring.up|text»
}
`«function|%+%»` = function(«parameter|a», «parameter|b») a
«ref in -|ring.up»(1)
