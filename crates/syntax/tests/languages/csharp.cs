using System.«ref|Linq»;
#«directive|region» ghost's
namespace Shop.«namespace Shop::Pantry|Pantry»
{
    /// <summary>ghost</summary>
    public «directive|partial» class «class|Shelf»<T> : IStore
    {
        string «member Shop::Pantry/Shelf/root|root» = «string|@"ghost:\ghost\"», «member|raw» = «string|"""ghost " ghost"""»;
        const char «member|Quote» = «string|'"'»;
        public int «member|Size» { «directive|get» { var «local|size» = «number|1_0m»; return size; } }
        public event Action «member|Filled»;

        public «function|Shelf»(int «parameter|size», params int[] «parameter|rest») { }

        «directive|async» Task «function Shop::Pantry/Shelf/Restock|Restock»<U>(ref U «parameter|jar»)
        {
            var («local|a», «local|b») = Split($"ghost {«ref in Restock|jar»,5:ghost} {{ghost}}", out var «local|left»);
            foreach (var «local|item» in jars.Where(«parameter|j» => j.«ref|value»)) { }
            try { } catch (Full «local|error») { }
            if (jar is Lid «local|lid») goto done;
            int «function|Twice»(int «parameter|n») => «ref in Twice|n» * 2;
            «label|done»: return;
        }
    }

    interface «interface|IStore» { void «prototype|Put»(); }
    struct «struct|Jar» { }
    enum «enum|Lid» { «enumerator|Screw», «enumerator|Clip» = 2 }
    «directive|record» «class|Box»(int «member|Wide»);
    delegate void «typedef|Handler»();
}
#endregion
