package «namespace|shop.till»
/* ghost */
class «class|Till» extends «ref|Base» {
    private Map<String, List<Item>> «member Till/items|items» = [:]
    String «member|name»
    «function Till/Till|Till»(int «parameter|size») { }
    @Override
    def «function|ring»(«parameter|item», String «parameter|note» = 'ghost') throws Jam {
        def «local Till/ring/text|text» = "ghost $«ref|item» ${«ref in ring|price»("ghost")} \$ghost"
        if (text ==~ /ghost"/) { «ref|println» text }
        items.each { «parameter|key», «parameter|value» -> total / «ref|count» / 2 }
        for («local|part» in parts) { part.class.«ref in ring|name» }
        return '''ghost
        ' ghost'''
    }
    abstract void «prototype|close»()
}
enum «enum|Coin» { «enumerator Coin/PENNY|PENNY»(1), «enumerator|POUND»(100) }
task «target|tidy»(type: Delete) { «ref in -|delete» out }
