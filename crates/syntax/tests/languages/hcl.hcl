«variable|region» = "ghost" // ghost
job "«node|till»" {
  count = «ref|region»
}
