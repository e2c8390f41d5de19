import «ref|Foundation»

/* ghost /* ghost */ ghost */
let «variable|limit» = «number|1_000»
typealias «typedef|Rack» = [Jar]

class «class|Shelf»: Store {
    var «member Shelf/jars|jars» = «string|#"ghost \(ghost) " ghost"#»
    var «member|size»: Int {
        let «local|count» = 1
        return count
    }

    «function|init»(«parameter|size»: Int) {}

    «directive|func» «function Shelf/put|put»(into «parameter|jar»: Jar, _ «parameter|rest»: Int...) {
        let («local|a», «local|b») = ("ghost \(«ref in put|jar».«ref|default») ghost", """
            ghost "\(«ref|rest»)"
            """)
        for «local|row» in rows { rest.map { «parameter|n» in n } } // ghost
        if let «local|lid» = jar.lid {}
        guard let «local|cork» = jar.cork else { return }
    }
}

struct «struct|Jar» {}
enum «enum|Lid» { case «enumerator|screw», «enumerator|clip»(Int) }

protocol «interface|Store» {
    associatedtype «typedef|Item»
    var «member|name»: String { get }
    func «prototype|put»()
}

extension Shelf {
    func «function Shelf::empty|empty»() {}
}
