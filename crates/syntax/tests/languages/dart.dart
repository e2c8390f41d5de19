import «include|'package:ghost/ghost.dart'»;

/* ghost /* ghost */ ghost */
const «variable|limit» = «number|0x1F»;
var «variable|raw» = «string|r'ghost $ghost \'»;
typedef «typedef|Rack» = List<Jar>;

abstract class «class|Shelf» with Counts {
  final int «member Shelf/size|size», «member|depth» = 1;
  static const «member|most» = 2;

  «function|Shelf»(this.size) {}
  Shelf.«function|empty»() : size = 0;
  factory Shelf.«function|of»() => Rack();
  int «directive|get» «function|count» => «ref in count|size»;
  void «prototype|clear»();

  /// ghost
  Future<void> «function Shelf/put|put»(Jar «parameter|jar», {int «parameter|times» = 1}) «directive|async» {
    var «local|text» = 'ghost $«ref in put|jar» ${«ref|times» + 1} ghost', «local|more» = """ghost " ghost""";
    for (final «local|row» in rows) rows.map((«parameter|n») => n);
    try {} catch («local|error») {}
    int «function|twice»() => «ref in twice|times» * 2;
  }
}

mixin «interface|Counts» {}
enum «enum|Lid» { «enumerator|screw», «enumerator|clip» }

extension «class|Tidy» on Shelf {
  void «function|tidy»() {}
}

void «function|main»() {}
