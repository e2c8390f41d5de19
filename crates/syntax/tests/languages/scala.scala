package shop.«namespace shop::pantry|pantry»

/* ghost /* ghost */ ghost */
case class «class|Shelf»(«member Shelf/size|size»: Int) extends Store {
  val «member|quote» = «string|'"'»
  type «typedef|Rack» = List[Jar]

  def «function Shelf/put|put»(«parameter|jar»: Jar)(implicit «parameter|log»: Log): Unit = {
    var («local|a», «local|b») = (s"ghost $«ref in put|jar» ${«ref|log».size} ghost", «string|"""ghost \"""»)
    for («local|row» <- rows) rows.map(«parameter|n» => n * «number|2L»).fold((«parameter|x», «parameter|y») => x)
    jar match {
      case Box(«local|wide», None) => wide // ghost
      case «local|lid»: Lid => lid
    }
  }
}

trait «interface|Store» {
  def «prototype|put»(): Unit
  val «member|name»: String
}

object «class|Pantry»:
  def «function Pantry/+|+»(«parameter|jar»: Jar) =
    «ref in +|jar»
  given «member|order»: Ordering[Jar] = «ref in -|bySize»

enum «enum|Lid»:
  case «enumerator|Screw», «enumerator|Clip»
  case «enumerator|Cork»(«member|size»: Int)
