(ns «namespace|shop.till») ; ghost
(def ^:private «variable|*limit*» 3)
(«directive|defn» ^String «function|ring-up!» "ghost \" (
  ghost" [«parameter ring-up!/item|item» & «parameter|more»]
  (let [«local|quote» \" «local|close» \)]
    («ref in ring-up!|str» quote #"ghost\"" \\ «ref|close»)))
(defprotocol «interface|Drawer» («prototype Drawer/open|open» [this]))
(defrecord «struct|Till» [«member|cash»] Drawer («function Till/open|open» [«parameter|this»] cash))
(«ref in -|println» 1)
