variable "«variable|size»" { default = «number|3» } # ghost
locals {
  «variable|names» = [for «local|n» in var.«ref|list» : "ghost ${«ref|upper»("ghost")} $${ghost}"]
}
/* ghost */
resource "aws_till" "«node aws_till::front|front»" {
  script = <<-TEXT
    ghost } ${var.«ref|size»}
  TEXT
  rule { port = 1 }
}
module "«module|shop»" { source = "ghost" }
