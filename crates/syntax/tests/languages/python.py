«comment|# ghost "»
import os.path as paths
«variable|LIMIT»: int = «number|1_000.5e-3»
«variable|low», («variable|high», *«variable|rest») = table[key], paths.sep = bounds
«function|twice» = lambda «parameter|n»: n * 2
«directive|type» «typedef|Pair»[T] = tuple[T, T]


@«ref in -|cached»
class «class|Shelf»(Base, metaclass=Meta):
    «string|"""ghost \""" ghost
def ghost(): '''"""»
    «member Shelf/size|size» = «string|r'ghost\''» + «string|b"ghost"»

    def «function Shelf/__init__|__init__»(«parameter|self», «parameter|jars»: dict[str, int] = {}, *«parameter|args», **«parameter|more»):
        self.«member Shelf/jars|jars» = jars = sort(jars, key=len)
        self.jars = «local|total» = 0
        total += \
«ref in __init__|offset»
# ghost

        for «local|name», «local|count» in jars.items(): total = count
        with open(name) as «local|file», lock as («local|a», «local|b»):
            print(f"ghost {«ref|name»!r:>{«ref|width»}} {{ghost}} {«ref|row»["ghost"]} \N{ghost}")

    «directive|async» def «function|öl»(«parameter|self»):
        global LIMIT
        LIMIT = [x for «local|x» in «directive|await» fetch() if («local|y» := x)]
        def «function Shelf/öl/inner|inner»(): return «ref in inner|y»
        «directive|match» y:
            «directive|case» Point(x=«local|across») if ready: pass
        return re.«ref in öl|match»(«ref|type»(y))

«variable|match» = «ref in -|Shelf»(unclosed,
def «function|recovered»(): pass
