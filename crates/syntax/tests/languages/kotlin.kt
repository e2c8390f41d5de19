package shop.«namespace shop::pantry|pantry»

/* ghost /* ghost */ ghost */
val «variable|limit» = «number|1_000L»
typealias «typedef|Rack» = List<Jar>

«directive|data» class «class|Shelf»(val «member Shelf/size|size»: Int, «parameter|label»: String) : Store {
    private var «member|jars» = «string|'"'»

    init {
        val «local|once» = 1
    }

    «function|constructor»(«parameter|other»: Shelf) : this(1, "ghost")

    override fun «function Shelf/put|put»(«parameter|jar»: Jar, vararg «parameter|rest»: Int) {
        val («local|a», «local|b») = "ghost $«ref in put|jar» ghost ${«ref|rest».«ref|data»} \$ghost"
        for («local|row» in rows) rest.map { «parameter|n» -> """ghost \ $«ref|n» """ }
        try {
            fill()
        } catch («local|error»: Full) {
        }
    }

    companion object «class|Factory» {
        fun `«function|makes one»`() = «ref in makes one|build»() // ghost
    }
}

interface «interface|Store» {
    fun «prototype|put»()
}

enum class «enum|Lid» { «enumerator|SCREW», «enumerator|CLIP» }
object «class|Pantry»
fun <T> List<T>.«function List::second|second»() = this[1]
