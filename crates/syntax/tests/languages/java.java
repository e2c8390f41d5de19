package org.shop.«namespace org::shop::pantry|pantry»;

import static java.util.Map.«ref|entry»;

/** ghost /* ghost **/
@Deprecated(since = "ghost")
public «directive|sealed» class «class|Shelf»<T extends Comparable<T>> «directive|permits» Rack {
    private Map<String, List<int[]>> «member Shelf/jars|jars» = new HashMap<A, B, C>(), «member|lids»;
    static { int «local|once» = «number|0x1.8p-3»; }

    «function Shelf/Shelf|Shelf»(final @Named("ghost") int «parameter|size», String... «parameter|names») throws Full {
        char «local|quote» = «string|'"'», «local|slash» = «string|'\\'»;
        String «local|text» = «string|"""
            ghost " \""" ghost
            """»; // ghost
        «label|rows»: for (int «local|i» = 0, «local|j» = 1; i < size && j > limit; i++) { continue rows; }
        for («directive|var» «local|name» : names) call(a < b, c > d.e);
    }

    <U> @Nullable U «function|map»(Function<? super T, U> «parameter|f») {
        run(«parameter|jar» -> «ref in map|jar», («parameter|a», «parameter|b») -> a, (int «parameter|c») -> c, Shelf.class);
        try (Reader «local|in» = open()) {} catch (Full | Empty «local|error») {}
        if (f instanceof Lid «local|lid» && ready) return (U) lid;
        int «local|rank» = switch (f) {
            case RED, GREEN -> 1;
            case Box(int «local|wide», Size «local|tall») «directive|when» wide > 0 -> { «directive|yield» rank; }
            default -> «ref|record».size;
        };
        return new Runnable() {
            int «member Shelf/map/runs|runs»;
            public void «function Shelf/map/run|run»() { «ref in run|runs»++; }
        };
    }

    enum «enum|Colour» {
        «enumerator|RED»(1) { int «function|hue»() { return 0; } }, @Old «enumerator|GREEN»;
        abstract int «prototype|hue»();
    }

    «directive|record» «class|Box»(int «member|wide», Size «member|tall») { «function|Box» { «ref in Box|check»(wide); } }
    @interface «interface|Named» { String[] «prototype|value»() default {"ghost"}; }
    int «member|my$count» = «ref in -|start»;
}
